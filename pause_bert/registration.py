"""Make our classes known to the Auto classes and to `pipeline`, so that no remote code is needed."""

from transformers import (
    AutoConfig,
    AutoModel,
    AutoModelForMaskedLM,
    AutoModelForPreTraining,
    AutoModelForTokenClassification,
)
from transformers.pipelines import PIPELINE_REGISTRY

from pause_bert.models.configuration_pause_bert import PauseBertConfig
from pause_bert.models.formats import DEFAULT_MODEL
from pause_bert.models.modeling_pause_bert import (
    BertLstmCrfForTokenClassification,
    PauseBertForPreTraining,
    PauseBertModel,
)
from pause_bert.models.pipeline_spoken_ner import SpokenNerPipeline

AutoConfig.register(PauseBertConfig.model_type, PauseBertConfig)
AutoModel.register(PauseBertConfig, PauseBertModel)
AutoModelForPreTraining.register(PauseBertConfig, PauseBertForPreTraining)
AutoModelForMaskedLM.register(PauseBertConfig, PauseBertForPreTraining)
AutoModelForTokenClassification.register(PauseBertConfig, BertLstmCrfForTokenClassification)
PIPELINE_REGISTRY.register_pipeline(
    "spoken-ner",
    pipeline_class=SpokenNerPipeline,
    pt_model=AutoModelForTokenClassification,
    default={"model": (DEFAULT_MODEL, "main")},
    type="text",
)
