//! The answers to plain HTTP requests: the page, refusals and downloads.

use std::fs::File;
use std::io::{self, Read};
use std::time::Duration;

use http::response::Builder;
use http::{Request, Response, StatusCode, header};
use tokio::io::{AsyncReadExt, AsyncWriteExt};
use tokio::net::TcpStream;
use tokio::time::timeout;
use tokio_tungstenite::tungstenite::Error;
use tokio_tungstenite::tungstenite::handshake::server::write_response;

use super::admission::Denial;
use crate::worker::random_hex;

const PAGE: &str = include_str!("page/index.html");
const REFUSAL: &str = include_str!("page/refusal.html");
const STYLE: &str = include_str!("page/style.css");
const SCRIPT: &str = concat!(
    include_str!("page/dom.js"),
    include_str!("page/link.js"),
    include_str!("page/numbers.js"),
    include_str!("page/gestures.js"),
    include_str!("page/knob.js"),
    include_str!("page/controls.js"),
    include_str!("page/plots.js"),
    include_str!("page/main.js"),
);

pub(super) async fn page(stream: TcpStream) -> Result<(), Error> {
    document(stream, StatusCode::OK, &PAGE.replace("{script}", SCRIPT)).await
}

/// A browser gets a document, since a phone shows plain text too small to read.
pub(super) async fn refusal(stream: TcpStream, request: &Request<()>, denial: Denial) -> Result<(), Error> {
    let accepted = request.headers().get(header::ACCEPT).and_then(|value| value.to_str().ok());
    if accepted.is_some_and(|kinds| kinds.contains("text/html")) {
        document(stream, denial.0, &REFUSAL.replace("{reason}", denial.1)).await
    } else {
        text(stream, denial).await
    }
}

pub(super) async fn text(stream: TcpStream, (status, text): (StatusCode, &str)) -> Result<(), Error> {
    send(stream, head(status, "text/plain; charset=utf-8", ""), text).await
}

/// Gives up on a client that takes longer than `patience` over any one piece.
pub(super) async fn download(mut stream: TcpStream, name: &str, file: File, patience: Duration) -> Result<(), Error> {
    let length = file.metadata()?.len();
    let head = head(StatusCode::OK, "application/octet-stream", "")
        .header("Content-Disposition", format!("attachment; filename=\"{name}\""))
        .header("Content-Length", length);
    write_head(&mut stream, &head.body(())?).await?;
    let (mut rest, mut piece) = (file.take(length), vec![0; 32 << 10]);
    while let count @ 1.. = rest.read(&mut piece)? {
        timeout(patience, stream.write_all(&piece[..count])).await.map_err(io::Error::from)??;
    }
    Ok(stream.shutdown().await?)
}

pub(super) async fn write_head(stream: &mut TcpStream, response: &Response<()>) -> Result<(), Error> {
    let mut head = Vec::new();
    write_response(&mut head, response)?;
    stream.set_nodelay(true)?;
    Ok(stream.write_all(&head).await?)
}

async fn document(stream: TcpStream, status: StatusCode, template: &str) -> Result<(), Error> {
    let nonce = random_hex()?;
    let own = format!("script-src 'nonce-{nonce}'; style-src 'nonce-{nonce}'; connect-src 'self'; img-src data:");
    let body = template.replace("{nonce}", &nonce).replace("{style}", STYLE);
    send(stream, head(status, "text/html; charset=utf-8", &own), &body).await
}

fn head(status: StatusCode, kind: &str, sources: &str) -> Builder {
    let policy = format!("default-src 'none'; base-uri 'none'; form-action 'none'; frame-ancestors 'none'; {sources}");
    Response::builder()
        .status(status)
        .header("Content-Type", kind)
        .header("Content-Security-Policy", policy.trim_end())
        .header("Cross-Origin-Resource-Policy", "same-origin")
        .header("X-Content-Type-Options", "nosniff")
        .header("Referrer-Policy", "no-referrer")
        .header("Cache-Control", "no-store")
        .header("Connection", "close")
}

async fn send(mut stream: TcpStream, head: Builder, body: &str) -> Result<(), Error> {
    write_head(&mut stream, &head.header("Content-Length", body.len()).body(())?).await?;
    stream.write_all(body.as_bytes()).await?;
    stream.shutdown().await?;
    // Closing with input unread would reset the connection, and could cost the client the answer.
    tokio::io::copy(&mut stream.take(1 << 20), &mut tokio::io::sink()).await?;
    Ok(())
}
