PYTHON ?= python$(shell cat .python-version)
BIN := .venv/bin
DEMO := runs/demo
QUIET := --overwrite_output_dir --save_strategy no --logging_strategy no

# For `make earnings21`. Without SOURCE, a folder that holds the two corpora, they are downloaded.
SOURCE ?=
SEED ?= 1
DATA ?= data
RUN ?= runs/earnings21-seed$(SEED)
FINE_TUNE = $(BIN)/pause-bert train --fine_tune_encoder --use_case --language en --num_train_epochs 1 --seed $(SEED)
calls = $(foreach system,$(1),$(DATA)/earnings21/$(system)/train.parquet)

.PHONY: demo test bench earnings21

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

bench: $(DATA)/earnings21/README.md | .venv/installed-dev
	$(BIN)/python -m benchmarks.speed $(DATA)/earnings21/kaldi

$(DATA)/%/README.md: | .venv/installed
	$(BIN)/python datasets_scripts/$*.py $(@D) $(if $(SOURCE),--source "$(SOURCE)")

earnings21: $(RUN)/tagger/config.json
	@echo "Tag with: $(BIN)/pause-bert tag FILE --model $(RUN)/tagger"

# A first tagger learns that capitals mark names. It labels the transcripts of Earnings-22, which have capitals.
$(RUN)/first/config.json: | $(DATA)/earnings21/README.md
	$(FINE_TUNE) --model_name_or_path sentence-transformers/all-MiniLM-L6-v2 --data_name Earnings-21 \
		--train_file $(call calls,reference microsoft kaldi) \
		--learning_rate 3e-3 --per_device_train_batch_size 8 --output_dir $(@D)

$(RUN)/model-labelled.parquet: | $(RUN)/first/config.json $(DATA)/earnings22/README.md
	$(BIN)/pause-bert convert $(DATA)/earnings22/train.parquet --model $(RUN)/first --new-names --spoken 0.75 --output $@

# From those rows, mostly without their capitals, it then learns to find names by their context.
$(RUN)/tagger/config.json: | $(RUN)/model-labelled.parquet
	$(FINE_TUNE) --model_name_or_path $(RUN)/first --data_name "Earnings-21, and Earnings-22 (model-labelled)" \
		--train_file $(call calls,amazon kaldi) $(RUN)/model-labelled.parquet \
		--validation_file $(DATA)/earnings21/kaldi/validation.parquet \
		--learning_rate 2e-3 --encoder_learning_rate 1.5e-4 --per_device_train_batch_size 16 --output_dir $(@D)
