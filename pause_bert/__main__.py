from pause_bert.cli import main

raise SystemExit(main())
