"""Prints forms of secrets as JSON lines, from the examples of three other scanners.

    python forms.py NOSEYPARKER KINGFISHER CREDSWEEPER > forms.jsonl

Each argument is a checkout; docs/benchmarks.md names the commits. Needs `pyyaml` and `regex`.
"""

import hashlib
import json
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


def samples(checkout: Path) -> Iterator[tuple[str, Form]]:
    for finding in json.loads((checkout / "tests/data/output.json").read_text()):
        # A finding of several lines is scored by its last, in the text of all.
        lines = finding["line_data_list"]
        if "PEM" not in finding["rule"]:
            text = "\n".join(line["line"] for line in lines)
            yield lines[0]["path"], (finding["rule"], text, lines[-1]["value"])


def core(secret: str) -> str:
    """Of a whole URL, the password or else the longest token."""
    if login := LOGIN.search(secret):
        return login[1]
    return max(regex.findall(r"[\w-]+", secret), key=len) if "://" in secret else secret


def is_held_out(group: str) -> bool:
    """Half of the groups, by a hash. Never tune on them."""
    return hashlib.sha256(group.encode()).digest()[0] % 2 == 1


def main(noseyparker: Path, kingfisher: Path, credsweeper: Path) -> None:
    rules = noseyparker / "crates/noseyparker/data/default/builtin/rules"
    forms = [("Nosey Parker", False, form) for form in examples(rules)]
    for form in examples(kingfisher / "data/rules"):
        vendor = form[0].split()[0].lower()
        forms.append(("Kingfisher", is_held_out(vendor), form))
    for path, form in samples(credsweeper):
        forms.append(("CredSweeper", is_held_out(path), form))
    # Kingfisher began as a fork of Nosey Parker. A form that was tuned on is not held out too.
    tuned = {secret for _, held_out, (_, _, secret) in forms if not held_out}
    seen = set()
    for source, held_out, (rule, text, whole) in forms:
        secret = core(whole)
        is_known = (text, secret) in seen or (held_out and whole in tuned)
        if OPEN.search(rule) or len(secret) < SHORTEST or VARIABLE.fullmatch(secret) or is_known:
            continue
        seen.add((text, secret))
        row = {"source": source, "held_out": held_out, "rule": rule}
        print(json.dumps(row | {"text": text, "secret": secret}))


if __name__ == "__main__":
    main(*map(Path, sys.argv[1:]))
