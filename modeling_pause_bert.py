"""The model classes, under the name that they have in a checkpoint."""

from pause_bert import CRF, BertLstmCrfForTokenClassification, PauseBertForPreTraining, PauseBertModel

__all__ = ["CRF", "BertLstmCrfForTokenClassification", "PauseBertForPreTraining", "PauseBertModel"]
