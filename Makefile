PYTHON ?= python3
BIN := .venv/bin
DEMO := runs/demo
QUIET := --overwrite_output_dir --save_strategy no --logging_strategy no

.PHONY: demo test

.venv/installed: pyproject.toml constraints.txt
	$(PYTHON) -m venv .venv
	$(BIN)/pip install --quiet -c constraints.txt -e .
	touch $@

.venv/installed-dev: pyproject.toml constraints.txt
	$(PYTHON) -m venv .venv
	$(BIN)/pip install --quiet -c constraints.txt -e '.[dev]'
	touch .venv/installed $@

demo: .venv/installed
	$(BIN)/python datasets_scripts/synthetic.py $(DEMO)/corpus --overwrite
	$(BIN)/python run_pretraining.py --dataset_name $(DEMO)/corpus --data_name "synthetic requests" --language en \
		--hidden_size 64 --num_hidden_layers 2 --num_train_epochs 5 --output_dir $(DEMO)/encoder $(QUIET)
	$(BIN)/python run_tagging.py --model_name_or_path $(DEMO)/encoder --dataset_name $(DEMO)/corpus \
		--data_name "synthetic requests" --use_timing --num_train_epochs 5 --output_dir $(DEMO)/tagger $(QUIET)
	@echo "The corpus is synthetic: those scores show only that the code works."
	@echo "'fluent' and 'paused' are the same words, 'play thank you next', with different timing."
	$(BIN)/pause-bert tag examples/requests.ctm --model $(DEMO)/tagger

test: .venv/installed-dev
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/pytest -q -n 2 --dist loadfile
