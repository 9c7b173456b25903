"""A Rasa 3 pipeline component that finds intents and entities with a Calque parser.

pipeline:
  - name: calque.rasa.CalqueParser
    language: fr
"""

from __future__ import annotations

import shutil
import tempfile
from pathlib import Path
from typing import Any

from rasa.engine.graph import ExecutionContext, GraphComponent
from rasa.engine.recipes.default_recipe import DefaultV1Recipe
from rasa.engine.storage.resource import Resource
from rasa.engine.storage.storage import ModelStorage
from rasa.nlu.classifiers.classifier import IntentClassifier
from rasa.nlu.extractors.extractor import EntityExtractorMixin
from rasa.shared.nlu.training_data.message import Message
from rasa.shared.nlu.training_data.training_data import TrainingData

import calque

MODEL = "calque.model"


@DefaultV1Recipe.register(
    [DefaultV1Recipe.ComponentType.INTENT_CLASSIFIER, DefaultV1Recipe.ComponentType.ENTITY_EXTRACTOR],
    is_trainable=True,
)
class CalqueParser(GraphComponent, IntentClassifier, EntityExtractorMixin):  # type: ignore[misc]
    """Needs no tokenizer and no featurizer. Its model is saved inside Rasa's."""

    def __init__(self, config: dict[str, Any], storage: ModelStorage, resource: Resource) -> None:
        self._config, self._storage, self._resource = config, storage, resource
        self._parser: calque.Parser | None = None
        self._kept: tempfile.TemporaryDirectory[str] | None = None

    @staticmethod
    def get_default_config() -> dict[str, Any]:
        # Rasa does not tell a component the pipeline's language.
        return {"engine": "tagger", "language": None}

    @classmethod
    def create(
        cls,
        config: dict[str, Any],
        model_storage: ModelStorage,
        resource: Resource,
        execution_context: ExecutionContext,
    ) -> CalqueParser:
        return cls(config, model_storage, resource)

    @classmethod
    def load(
        cls,
        config: dict[str, Any],
        model_storage: ModelStorage,
        resource: Resource,
        execution_context: ExecutionContext,
        **kwargs: Any,
    ) -> CalqueParser:
        component = cls(config, model_storage, resource)
        with model_storage.read_from(resource) as folder:
            # Rasa deletes its folder after loading, and the parser may have to start again later.
            component._kept = tempfile.TemporaryDirectory()
            component._parser = calque.Parser(shutil.copy(folder / MODEL, component._kept.name), rasa=True)
        return component

    def train(self, training_data: TrainingData) -> Resource:
        with tempfile.TemporaryDirectory() as scratch, self._storage.write_to(self._resource) as folder:
            data = Path(scratch, "nlu.yml")
            data.write_text(training_data.nlu_as_yaml(), encoding="utf-8")
            calque.train(
                data, output=folder / MODEL, lang=self._config["language"], engine=self._config["engine"]
            ).close()
        return self._resource

    def process(self, messages: list[Message]) -> list[Message]:
        if self._parser is None:
            raise calque.CalqueError("CalqueParser has no model; run rasa train")
        parses: list[Any] = self._parser.parse_many(message.get("text") or "" for message in messages)
        for message, parse in zip(messages, parses):
            entities = message.get("entities", []) + self.add_extractor_name(parse["entities"])
            message.set("entities", entities, add_to_output=True)
            for key in ("intent", "intent_ranking"):
                message.set(key, parse[key], add_to_output=True)
        return messages
