"""Prints forms of secrets as JSON lines, from the examples of three other scanners and our own lists.

    python forms.py NOSEYPARKER KINGFISHER CREDSWEEPER > forms.jsonl

Each argument is a checkout; docs/benchmarks.md names the commits. Needs `pyyaml` and `regex`.
"""

import json
import random
import string
import sys
from collections.abc import Iterator
from pathlib import Path

import regex
import yaml

# Rules for what is no secret, or that name no value.
OPEN = regex.compile(
    r"(?i)\b(id|username|public|publish|recipient|salt|nonce|uuid|arn|bucket|contains"
    r"|search url|host|hostname|domain|endpoint|gateway)\b"
)
LOGIN = regex.compile(r"://[^:/\s]*:(\S+)@")
FIELD = regex.compile(r"(?i);\s*(?:password|pwd|secret|accountkey|sharedaccesskey)=\s*([^;\"'\s]+)")
VARIABLE = regex.compile(r"\$[A-Za-z_]+|%\w+%|[$#]\{.*")
SHORTEST = 6
ESCAPES = {"\\": "\\", "n": "\n", "t": "\t", "e": "\x1b"}
ALPHABETS = {
    "": string.ascii_letters + string.digits,
    "A": string.ascii_letters,
    "U": string.ascii_uppercase + string.digits,
    "d": string.digits,
    "x": "0123456789abcdef",
}

Form = tuple[str, str, str]  # The rule's name, a text, and the secret in it.


def examples(folder: Path) -> Iterator[Form]:
    for file in sorted(folder.glob("*.y*ml")):
        for rule in yaml.safe_load(file.read_text()).get("rules", []):
            if not rule.get("visible", True) or "identifier" in rule.get("categories", []):
                continue
            try:
                pattern = regex.compile(rule["pattern"])
            except regex.error:
                continue
            for text in map(str, rule.get("examples", [])):
                if match := pattern.search(text):
                    yield rule["name"], text, secret_of(rule["name"], match)


def secret_of(rule: str, match: regex.Match[str]) -> str:
    """A rule for a login also captures its user and host, which are no secrets."""
    if login := LOGIN.search(match[0]) or FIELD.search(match[0]):
        return login[1].strip("\\\"'")
    groups = [group for group in match.groups() if group] or [match[0]]
    is_login = regex.search("(?i)credential|password", rule)
    return (groups[-1] if is_login else max(groups, key=len)).strip("\\\"'")


def samples(checkout: Path) -> Iterator[Form]:
    for finding in json.loads((checkout / "tests/data/output.json").read_text()):
        # A finding of several lines is scored by its last, in the text of all.
        lines = finding["line_data_list"]
        if "PEM" not in finding["rule"]:
            text = "\n".join(line["line"] for line in lines)
            yield finding["rule"], text, lines[-1]["value"]


def core(secret: str) -> str:
    """Of a whole URL, the password or else the longest token."""
    if login := LOGIN.search(secret):
        return login[1]
    return max(regex.findall(r"[\w-]+", secret), key=len) if "://" in secret else secret


def written(name: str, secrets: list[str]) -> Iterator[tuple[str, str]]:
    """The texts and secrets of a list, one form a line.

    `§` stands for each of `secrets`, and `«…»` marks a form's own. `{20}` is so many random
    letters and digits; a letter before the number names another of `ALPHABETS`.
    """
    chance = random.Random(0)

    def made_up(match: regex.Match[str]) -> str:
        return "".join(chance.choices(ALPHABETS[match[1]], k=int(match[2])))

    for line in Path(__file__).with_name(name).read_text(encoding="utf-8").splitlines():
        text = regex.sub(r"\\([\\nte])", lambda match: ESCAPES[match[1]], line)
        text = regex.sub(r"\{([AUdx]?)(\d+)\}", made_up, text)
        if own := regex.search("«(.*)»", text):
            yield text.replace(own[0], own[1]), own[1]
        else:
            yield from ((text.replace("§", secret), secret) for secret in secrets)


def show(source: str, text: str, secret: str) -> None:
    print(json.dumps({"source": source, "text": text, "secret": secret}))


def main(noseyparker: Path, kingfisher: Path, credsweeper: Path) -> None:
    forms = [
        *examples(noseyparker / "crates/noseyparker/data/default/builtin/rules"),
        *examples(kingfisher / "data/rules"),
        *samples(credsweeper),
    ]
    # Kingfisher began as a fork of Nosey Parker, so they share examples.
    pairs = dict.fromkeys((text, core(whole)) for rule, text, whole in forms if not OPEN.search(rule))
    for text, secret in pairs:
        if len(secret) >= SHORTEST and not VARIABLE.fullmatch(secret):
            show("scanners", text, secret)
    for text, secret in written("everyday.txt", ["Tq4mWz81", "h3Vd9KpX2sLw7RbN5cYf"]):
        show("everyday", text, secret)
    # Never tune on these. Once their misses have been read, write new ones.
    secrets = ["r7Kp2xVn", "Autumn_river42", "9c41e7b05fd2a8637be0c1d94a5f7e28"]
    for text, secret in written("fresh.txt", secrets):
        show("fresh", text, secret)


if __name__ == "__main__":
    main(*map(Path, sys.argv[1:]))
