//! Format-4 logs of any size, shaped like DSH's own, with this workspace's source as their text.

use std::fs::File;
use std::io::{BufWriter, Write};
use std::path::Path;

use anyhow::Result;
use serde_json::{Value, json};

/// Writes one log. Like DSH, it ends a zstd frame before each request and each tool call.
pub struct LogWriter<'t> {
    lines: &'t [String],
    random: fastrand::Rng,
    file: BufWriter<File>,
    compressor: zstd::bulk::Compressor<'static>,
    frame: Vec<u8>,
    seq: u64,
    time: u64,
    /// Bytes so far, unpacked.
    pub len: usize,
    pub steps: u64,
}

/// The lines of the workspace's Rust source.
pub fn source_lines() -> Result<Vec<String>> {
    let mut lines = Vec::new();
    for entry in walkdir::WalkDir::new(dshx_testkit::checkout().join("crates"))
        .sort_by_file_name()
        .into_iter()
        .filter_entry(|entry| entry.file_name() != "node_modules")
    {
        let path = entry?.into_path();
        if path.extension().is_some_and(|extension| extension == "rs") {
            lines.extend(std::fs::read_to_string(path)?.lines().map(str::to_owned));
        }
    }
    Ok(lines)
}

impl<'t> LogWriter<'t> {
    /// Writes a finished session of at least `len` bytes into `folder`, and returns its steps.
    pub fn write(folder: &Path, id: &str, len: usize, lines: &'t [String]) -> Result<u64> {
        std::fs::create_dir_all(folder)?;
        let mut log = Self {
            lines,
            random: fastrand::Rng::with_seed(3),
            file: BufWriter::new(File::create(folder.join(super::LOG))?),
            compressor: zstd::bulk::Compressor::new(3)?,
            frame: Vec::new(),
            seq: 0,
            time: 1_798_000_000_000,
            len: 0,
            steps: 0,
        };
        log.compressor.include_checksum(true)?;
        log.compressor.include_contentsize(false)?;
        log.line(&json!({
            "type": "session", "version": 4, "id": id, "createdAt": log.time,
            "cwd": "/work/app", "isSeeded": false, "delegationDepth": 0,
        }));
        log.end_frame()?;
        log.opening();
        while log.len < len {
            log.step()?;
        }
        log.row(
            "turn/end",
            json!({ "turn": 1, "reason": { "kind": "completed" } }),
        );
        log.end_frame()?;
        log.file.flush()?;
        Ok(log.steps)
    }

    fn opening(&mut self) {
        let prompt = [json!({ "type": "text", "text": "Make the tests pass." })];
        let config = json!({ "provider": "deepseek-official", "model": "deepseek-flash" });
        let tools = [json!({ "name": "bash", "description": self.text(600) })];
        self.row("turn/start", json!({ "turn": 1 }));
        self.row(
            "user/message",
            json!({ "content": prompt, "source": { "kind": "user" }, "role": "user" }),
        );
        self.row(
            "request/header",
            json!({ "header": { "config": config, "tools": tools } }),
        );
        self.row("session/title", json!({ "title": "Make the tests pass" }));
    }

    fn step(&mut self) -> Result<()> {
        self.steps += 1;
        let (step, id) = (self.steps, format!("toolu_{:020x}", self.random.u64(..)));
        let path = format!("src/module{}.rs", step % 40);
        let (old, new) = (self.text(6), self.text(8));
        let (name, arguments, output, meta) = match step % 4 {
            0 => {
                let diffs = [json!({ "path": path, "oldText": old, "newText": new })];
                let arguments = json!({ "file_path": path, "old_string": old, "new_string": new });
                let output = format!("The file {path} has been updated successfully.");
                ("edit", arguments, output, json!({ "diffs": diffs }))
            }
            1 => {
                let text = self.text(120);
                let numbered = text.lines().zip(1..);
                let lines: Vec<_> = numbered
                    .map(|(text, n)| json!({ "number": n, "text": text }))
                    .collect();
                (
                    "read",
                    json!({ "file_path": path }),
                    text,
                    json!({ "path": path, "lines": lines }),
                )
            }
            _ => {
                let arguments = json!({ "description": "Run the tests", "command": "cargo test" });
                let output = self.text(60) + "\n[exit code: 1]";
                ("bash", arguments, output, json!({ "cwd": "/work/app" }))
            }
        };
        let arguments = arguments.to_string();
        self.row("step/start", json!({ "turn": 1, "step": step }));
        self.end_frame()?;
        let delivery = json!({ "sessionId": "large", "throughSeq": self.seq });
        self.row("session-log-deepseek/delivery-accepted", delivery);
        self.reply(json!({ "type": "tool-call", "id": id, "name": name, "arguments": arguments }));
        self.row(
            "tool/call",
            json!({ "turn": 1, "step": step, "callId": id, "name": name, "arguments": arguments }),
        );
        self.end_frame()?;
        let message = json!({
            "role": "tool", "source": { "kind": "tool", "callId": id }, "toolCallId": id,
            "content": [{ "type": "text", "text": output }], "isError": false,
        });
        self.row(
            "tool/result",
            json!({ "turn": 1, "step": step, "message": message, "meta": meta }),
        );
        self.row("step/end", json!({ "turn": 1, "step": step }));
        Ok(())
    }

    /// A message with its stream, in which every word is a delta with its own time.
    fn reply(&mut self, call: Value) {
        let content = [
            json!({ "type": "reasoning", "text": self.text(12) }),
            json!({ "type": "text", "text": self.text(2) }),
            call,
        ];
        let usage = json!({
            "inputTokens": self.random.u32(100..3000), "outputTokens": self.random.u32(50..500),
            "cacheReadTokens": self.random.u32(..90_000), "cacheWriteTokens": 0,
        });
        let time = self.time + 5;
        let chunk = |chunk: Value| json!({ "type": "chunk", "time": time, "chunk": chunk });
        let mut stream = Vec::new();
        for (index, block) in content.iter().enumerate() {
            let kind = block["type"].as_str().unwrap_or_default();
            let (field, text) = match block["text"].as_str() {
                Some(text) => ("texts", text),
                None => ("args", block["arguments"].as_str().unwrap_or_default()),
            };
            let words: Vec<_> = text.split_inclusive(' ').collect();
            let dt: Vec<_> = words.iter().skip(1).map(|_| self.random.u8(..40)).collect();
            stream.extend([
                chunk(json!({ "type": "block-start", "index": index, "blockType": kind })),
                json!({ "type": format!("{kind}-chunks"), "time0": time, "index": index, "dt": dt, field: words }),
                chunk(json!({ "type": "block-end", "index": index, "block": block })),
            ]);
        }
        stream.push(chunk(json!({ "type": "usage", "usage": usage })));
        stream.push(chunk(
            json!({ "type": "finish", "reason": { "kind": "tool-calls" } }),
        ));
        let source =
            json!({ "kind": "model", "provider": "deepseek-official", "model": "deepseek-flash" });
        let message = json!({ "role": "assistant", "content": content, "source": source });
        let data = json!({ "turn": 1, "step": self.steps, "message": message, "usage": usage, "stream": stream });
        self.row("assistant/message", data);
    }

    /// Up to twice `mean` consecutive lines, from a random place.
    fn text(&mut self, mean: usize) -> String {
        let start = self.random.usize(..self.lines.len() - 2 * mean);
        self.lines[start..start + self.random.usize(1..2 * mean)].join("\n")
    }

    fn row(&mut self, kind: &str, data: Value) {
        self.time += self.random.u64(10..400);
        let mut row = json!({ "type": kind, "seq": self.seq, "time": self.time, "data": data });
        if kind.ends_with("/message") || kind == "tool/result" {
            row["surfaceOp"] = "append".into();
        }
        self.line(&row);
        self.seq += 1;
    }

    fn line(&mut self, row: &Value) {
        let line = format!("{row}\n");
        self.len += line.len();
        self.frame.extend(line.as_bytes());
    }

    fn end_frame(&mut self) -> Result<()> {
        self.file
            .write_all(&self.compressor.compress(&self.frame)?)?;
        self.frame.clear();
        Ok(())
    }
}
