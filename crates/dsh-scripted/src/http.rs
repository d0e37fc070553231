//! As much HTTP/1.1 as the agents' clients use: one request a connection, with a stated length.

use std::collections::BTreeMap;
use std::io::{self, BufRead, BufReader, Read, Write};
use std::net::TcpStream;
use std::time::Duration;

use super::Request;
use super::script::Step;

pub(super) fn read(stream: &TcpStream) -> io::Result<Request> {
    let mut reader = BufReader::new(stream);
    let mut lines = reader.by_ref().lines();
    let first = lines.next().ok_or(io::ErrorKind::UnexpectedEof)??;
    let path = first
        .split([' ', '?'])
        .nth(1)
        .unwrap_or_default()
        .to_owned();
    let mut headers = BTreeMap::new();
    for line in lines {
        let line = line?;
        let Some((name, value)) = line.split_once(':') else {
            break;
        };
        headers.insert(name.to_ascii_lowercase(), value.trim().to_owned());
    }
    let length = headers
        .get("content-length")
        .and_then(|length| length.parse().ok());
    let mut body = Vec::new();
    reader.take(length.unwrap_or(0)).read_to_end(&mut body)?;
    Ok(Request {
        path,
        headers,
        body: serde_json::from_slice(&body).unwrap_or_default(),
    })
}

pub(super) fn write(
    mut stream: &TcpStream,
    status: u16,
    step: &Step,
    body: &str,
) -> io::Result<()> {
    let kind = if status == 200 {
        "text/event-stream"
    } else {
        "application/json"
    };
    let mut response = format!(
        "HTTP/1.1 {status} Scripted\r\nconnection: close\r\ncontent-type: {kind}\r\ncontent-length: {}\r\n",
        body.len()
    );
    for (name, value) in &step.headers {
        response += &format!("{name}: {value}\r\n");
    }
    response += "\r\n";
    // Every API ends a stream with two events.
    let ending = body.rmatch_indices("\n\n").nth(2);
    let (answer, ending) = body.split_at(ending.map_or(0, |(at, blank)| at + blank.len()));
    stream.write_all((response + answer).as_bytes())?;
    std::thread::sleep(Duration::from_secs_f64(step.decode));
    stream.write_all(ending.as_bytes())
}
