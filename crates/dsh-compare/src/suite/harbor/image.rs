//! A Dockerfile for a task's base. It is a first guess, as the project's own tools are not known.

use dsh_evidence::record::Procedure;

use super::quoted;
use crate::project::{self, Files, Packages, pattern};

/// Each ecosystem's image, and what Debian calls its tools where another's image is used.
const TOOLS: [(&str, &str, &str); 7] = [
    (
        "Python",
        "python:3.12",
        "python3 python3-pip python3-venv python-is-python3",
    ),
    ("JavaScript", "node:22", "nodejs npm"),
    ("Rust", "rust:1", "cargo"),
    ("Go", "golang:1", "golang"),
    (
        "Maven",
        "maven:3-eclipse-temurin-17",
        "maven default-jdk-headless",
    ),
    ("Gradle", "gradle:8-jdk17", "gradle default-jdk-headless"),
    ("Make", "buildpack-deps:bookworm", "build-essential"),
];

pub(super) fn dockerfile(
    base: &dyn Files,
    folder: &str,
    how: &Procedure,
    packages: &Packages,
) -> String {
    let check = how.check.as_deref().unwrap_or_default();
    let found = project::detect(base, folder);
    let mut parts: Vec<_> = found
        .iter()
        .flat_map(|it| &it.parts)
        .map(|it| (it.ecosystem, it.folder.as_str()))
        .collect();
    for (ecosystem, programs) in [
        ("Python", pattern!(r"\b(python|pytest)")),
        ("JavaScript", pattern!(r"\b(node|npm|npx)\b")),
    ] {
        if programs.is_match(check) && !parts.iter().any(|(known, _)| *known == ecosystem) {
            parts.push((ecosystem, ""));
        }
    }
    let tools: Vec<_> = TOOLS
        .iter()
        .filter(|(name, ..)| parts.iter().any(|(it, _)| it == name))
        .collect();
    let mut lines = vec![format!(
        "FROM {}",
        tools.first().map_or(TOOLS[6].1, |it| it.1)
    )];
    if let [_, others @ ..] = &tools[..]
        && !others.is_empty()
    {
        let names: Vec<_> = others.iter().map(|it| it.2).collect();
        lines.push(format!(
            "RUN apt-get update && apt-get install -y {}",
            names.join(" ")
        ));
    }
    lines.extend(["WORKDIR /app", "COPY repo/ /app/"].map(String::from));
    lines.push(run("", "git init -q && git add -Af && git -c user.name=dshx -c user.email=dshx@localhost commit -qm Base"));

    let is_python = parts.iter().any(|(name, _)| *name == "Python");
    if is_python {
        // The check may name the user's own environment.
        let named = pattern!(r"(?:^|[\s(])([\w./-]+)/bin/(python|pytest)").captures(check);
        let named = named
            .map(|it| it[1].to_owned())
            .filter(|it| !it.starts_with("/usr"));
        lines.push("RUN python3 -m venv /opt/venv".into());
        lines.push("ENV VIRTUAL_ENV=/opt/venv PATH=/opt/venv/bin:$PATH".into());
        let link = |path: String| {
            format!(
                "mkdir -p \"$(dirname {0})\" && ln -s /opt/venv {0} && basename {0} >> /app/.git/info/exclude",
                quoted(&path)
            )
        };
        lines.extend(named.map(|path| run(folder, &link(path))));
        let managers = pattern!(r"\b(uv|poetry|pdm|pipenv) ");
        let commands = format!("{check} {}", how.setup.as_deref().unwrap_or_default());
        let manager = managers
            .captures(&commands)
            .map(|it| format!(" {}", &it[1]));
        lines.push(format!(
            "RUN pip install pytest{}",
            manager.unwrap_or_default()
        ));
    }
    if let Some(setup) = &how.setup {
        lines.push(run(folder, setup));
    }
    for (ecosystem, inside) in parts.iter().filter(|_| how.setup.is_none()) {
        let place = [folder, inside].join("/").trim_matches('/').to_owned();
        let manifests = [
            "requirements.txt",
            "requirements-dev.txt",
            "requirements/tests.txt",
            "pyproject.toml",
            "setup.py",
            "package.json",
        ];
        let is_own = |name: &&str| (*name == "package.json") == (*ecosystem == "JavaScript");
        let manifests = manifests
            .into_iter()
            .filter(is_own)
            .map(|name| format!("{place}/{name}").trim_start_matches('/').to_owned());
        let manifests: Vec<_> = manifests.filter(|path| base.read(path).is_some()).collect();
        let install = match *ecosystem {
            "Python" => project::update_command(base, &manifests, &place)
                .map(|it| format!("({it}) || true")),
            "JavaScript" => project::update_command(base, &manifests, &place)
                .map(|it| format!("corepack enable; {it}")),
            "Rust" => Some("cargo fetch".into()),
            "Go" => Some("go mod download".into()),
            // Only a run fetches all the plugins that a run needs.
            "Maven" | "Gradle" => Some(format!("({check}) || true")),
            _ => None,
        };
        let place = if matches!(*ecosystem, "Maven" | "Gradle") {
            folder
        } else {
            &place
        };
        lines.extend(install.map(|command| run(place, &command)));
    }
    // A tool may have brought a later release of the project with it.
    for (root, name) in packages.python.iter().filter(|_| is_python) {
        let copy = format!("/opt/venv/lib/python*/site-packages/{}", quoted(name));
        let own = quoted(&format!("/app/{root}/{name}"));
        lines.push(run("", &format!("for it in {copy}; do if [ -e \"$it\" ]; then rm -rf \"$it\"; ln -s {own} \"$it\"; fi; done")));
    }
    for (root, name) in &packages.node {
        let (copy, own) = (
            quoted(&format!("*/node_modules/{name}")),
            quoted(&format!("/app/{root}")),
        );
        lines.push(run("", &format!("find . -type d -path {copy} -prune -exec rm -rf {{}} \\; -exec ln -s {own} {{}} \\; ; rm -rf ~/.npm/_cacache")));
    }
    lines.join("\n") + "\n"
}

/// In the form with JSON, no text of a command can end the instruction.
fn run(folder: &str, command: &str) -> String {
    let command = match folder {
        "" => command.to_owned(),
        _ => format!("cd {} && {{ {command}\n}}", quoted(&format!("./{folder}"))),
    };
    format!("RUN {}", serde_json::json!(["sh", "-c", command]))
}
