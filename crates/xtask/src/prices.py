"""Prints the price list that dshx ships, from the installed genai-prices."""

import datetime
import importlib
import importlib.metadata
import re
from collections.abc import Iterator
from typing import Any

HOSTS = {
    "anthropic": "api.anthropic.com",
    "cerebras": "api.cerebras.ai",
    "deepseek": "api.deepseek.com",
    "google": "generativelanguage.googleapis.com",
    "groq": "api.groq.com",
    "minimax": "api.minimax.io",
    "mistral": "api.mistral.ai",
    "moonshotai": "api.moonshot.ai",
    "openai": "api.openai.com",
    "x-ai": "api.x.ai",
}
RATES = ("input_mtok", "cache_read_mtok", "cache_write_mtok", "output_mtok")
NOT_FOR_AGENTS = re.compile(
    "audio|babbage|curie|davinci|embed|ft:|guard|image|live|moderation|ocr|realtime|search|transcribe|tts|vision|voxtral"
    "|^ada|claude-(2|v|instant)|gpt-3"
)
TODAY = datetime.datetime.now(datetime.UTC).date()


def names(clause: Any) -> Iterator[str]:
    """The ids that a model's matching rule spells out."""
    for part in getattr(clause, "or_", []):
        yield from names(part)
    name = getattr(clause, "equals", None) or getattr(clause, "starts_with", None)
    if name and name[-1].isalnum():
        yield name


def standard(prices: Any) -> Any:
    """The rate in force today, outside any peak hours."""
    if not isinstance(prices, list):
        return prices
    in_force = [
        entry.prices
        for entry in prices
        if entry.constraint is None
        or getattr(entry.constraint, "start_date", datetime.date.max) <= TODAY
    ]
    return in_force[-1]


def cell(rate: Any) -> str:
    """A rate; of one with tiers, that for the shortest prompts."""
    return "" if rate is None else f"{float(getattr(rate, 'base', rate)):g}"


def main() -> None:
    print(f"# genai-prices {importlib.metadata.version('genai-prices')}, {TODAY}")
    print("# https://github.com/pydantic/genai-prices, MIT, (c) Pydantic Services Inc.")
    print("# host, model, and US dollars per million tokens: input, cached, cache write, output")
    for provider in importlib.import_module("genai_prices.data").providers:
        if provider.id not in HOSTS:
            continue
        rows: dict[str, list[str]] = {}
        for model in provider.models:
            rates = [cell(getattr(standard(model.prices), name, None)) for name in RATES]
            is_foreign = provider.id == "google" and not model.id.startswith("gemini")
            if rates[0] and rates[-1] and not model.deprecated and not is_foreign:
                for name in (model.id, *names(model.match)):
                    rows.setdefault(name, rates)
        for name, rates in sorted(rows.items()):
            if not NOT_FOR_AGENTS.search(name):
                print(HOSTS[provider.id], name, *rates, sep="\t")


if __name__ == "__main__":
    main()
