//! A wheel that holds only the executable, for `pipx install` and `uvx`.

use std::fs::{self, File};
use std::io::Write;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail};
use base64::prelude::{BASE64_URL_SAFE_NO_PAD, Engine};
use regex::bytes::Regex;
use sha2::{Digest, Sha256};
use zip::ZipWriter;
use zip::write::SimpleFileOptions;

use super::Executable;
use crate::tools;

const README: &str = include_str!("../../../dsh-plugin/bundle/README.md");
const LICENSE: &str = include_str!("../../../../LICENSE");

pub fn pack(executable: &Executable, repository: Option<&str>, out: &Path) -> Result<PathBuf> {
    let program = fs::read(&executable.path)
        .with_context(|| format!("cannot pack {}", executable.path.display()))?;
    let version = python_version(env!("CARGO_PKG_VERSION"));
    let tag = format!("py3-none-{}", platform_tag(&executable.platform, &program)?);
    let wheel =
        format!("Wheel-Version: 1.0\nGenerator: xtask\nRoot-Is-Purelib: false\nTag: {tag}\n");
    let info = format!("dshx-{version}.dist-info");
    let files = [
        (
            format!("dshx-{version}.data/scripts/{}", executable.name()),
            program,
            0o755,
        ),
        (
            format!("{info}/METADATA"),
            metadata(&version, repository).into(),
            0o644,
        ),
        (format!("{info}/WHEEL"), wheel.into(), 0o644),
        (format!("{info}/licenses/LICENSE"), LICENSE.into(), 0o644),
    ];
    let mut record = format!("{info}/RECORD,,\n");
    for (name, content, _) in &files {
        let hash = BASE64_URL_SAFE_NO_PAD.encode(Sha256::digest(content));
        record += &format!("{name},sha256={hash},{}\n", content.len());
    }

    let path = out.join(format!("dshx-{version}-{tag}.whl"));
    let mut zip = ZipWriter::new(File::create(&path)?);
    for (name, content, mode) in
        files
            .into_iter()
            .chain([(format!("{info}/RECORD"), record.into(), 0o644)])
    {
        zip.start_file(name, SimpleFileOptions::default().unix_permissions(mode))?;
        zip.write_all(&content)?;
    }
    zip.finish()?;
    Ok(path)
}

fn metadata(version: &str, repository: Option<&str>) -> String {
    let source = repository.map_or(String::new(), |url| format!("Project-URL: Source, {url}\n"));
    format!(
        "Metadata-Version: 2.4\nName: dshx\nVersion: {version}\n\
         Summary: Which model does your task best? Compare coding agents on your own repository\n\
         License-Expression: MIT\nLicense-File: LICENSE\n{source}\
         Provides-Extra: dsh\nRequires-Dist: {}; extra == \"dsh\"\n\
         Description-Content-Type: text/markdown\n\n{README}",
        tools::DSH.0
    )
}

/// Python writes `0.2.0-rc.1` as `0.2.0rc1`.
pub(super) fn python_version(version: &str) -> String {
    let Some((release, pre)) = version.split_once('-') else {
        return version.into();
    };
    let pre = pre
        .replace("alpha", "a")
        .replace("beta", "b")
        .replace('.', "");
    format!("{release}{pre}")
}

/// Rust's oldest supported macOS for each processor, or the newest glibc that the program asks for.
pub(super) fn platform_tag(platform: &str, program: &[u8]) -> Result<String> {
    let manylinux = |cpu: &str| -> Result<String> {
        let needed = Regex::new(r"\x00GLIBC_2\.([0-9]+)")?;
        let minors = needed
            .captures_iter(program)
            .filter_map(|it| str::from_utf8(&it[1]).ok()?.parse().ok());
        // No installer knows a tag older than 2.17 for every processor.
        Ok(format!("manylinux_2_{}_{cpu}", minors.fold(17, u32::max)))
    };
    Ok(match platform {
        "linux-x64" => manylinux("x86_64")?,
        "linux-arm64" => manylinux("aarch64")?,
        "darwin-x64" => "macosx_10_12_x86_64".into(),
        "darwin-arm64" => "macosx_11_0_arm64".into(),
        "win32-x64" => "win_amd64".into(),
        other => bail!("no wheel is known for {other}"),
    })
}
