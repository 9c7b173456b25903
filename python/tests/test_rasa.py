import asyncio
import os

import pytest

if "CI" not in os.environ:
    pytest.importorskip("rasa")

CONFIG = """recipe: default.v1
language: fr
pipeline:
- name: calque.rasa.CalqueParser
  language: fr
- name: FallbackClassifier
  threshold: 0.1
  ambiguity_threshold: 0.01
"""


def test_rasa_trains_loads_and_parses(nlu, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("RASA_TELEMETRY_ENABLED", "false")
    from rasa.core.agent import Agent
    from rasa.model_training import train_nlu

    (tmp_path / "config.yml").write_text(CONFIG)
    agent = Agent.load(train_nlu("config.yml", str(nlu), "models"))
    parse = asyncio.run(agent.parse_message("un vol pour Londres"))
    (entity,) = parse["entities"]
    assert parse["intent"]["name"] == parse["intent_ranking"][0]["name"] == "book"
    assert (entity["entity"], entity["role"], entity["value"], entity["start"]) == ("city", "to", "London", 12)
    assert entity["extractor"] == "CalqueParser"
    assert asyncio.run(agent.parse_message("/greet"))["intent"] == {"name": "greet", "confidence": 1.0}
