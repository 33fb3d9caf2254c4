//! One connection: a request, and then the page, a refusal or a live session.

use std::collections::VecDeque;
use std::sync::Arc;
use std::time::Duration;

use futures_util::{SinkExt, StreamExt};
use http::StatusCode;
use tokio::io::AsyncReadExt;
use tokio::net::{TcpListener, TcpStream};
use tokio::sync::mpsc;
use tokio::task::JoinHandle;
use tokio::time::{Instant, interval, sleep, timeout};
use tokio_tungstenite::WebSocketStream;
use tokio_tungstenite::tungstenite::error::ProtocolError;
use tokio_tungstenite::tungstenite::handshake::machine::TryParse;
use tokio_tungstenite::tungstenite::handshake::server::create_response;
use tokio_tungstenite::tungstenite::protocol::{Role, WebSocketConfig};
use tokio_tungstenite::tungstenite::{Error, Message};

use super::admission::{Denial, Route, admit};
use super::{Command, Request, SavedFile, Site, protocol, response};

const MALFORMED: Denial = (StatusCode::BAD_REQUEST, "The request is malformed.");
const TOO_MANY_PAGES: Denial = (StatusCode::SERVICE_UNAVAILABLE, "Too many pages are open. Close one of the others.");

pub(super) async fn accept_all(listener: TcpListener, site: Arc<Site>) {
    let mut strangers = VecDeque::<JoinHandle<()>>::new();
    loop {
        let Ok((stream, _)) = listener.accept().await else {
            // Out of file handles, most likely.
            sleep(Duration::from_millis(100)).await;
            continue;
        };
        strangers.retain(|task| !task.is_finished());
        // Refusing the newcomer instead would let idle connections lock the operator out.
        if strangers.len() >= site.limits.strangers
            && let Some(oldest) = strangers.pop_front()
        {
            oldest.abort();
        }
        let site = site.clone();
        strangers.push_back(tokio::spawn(async move {
            let _ = timeout(site.limits.patience, greet(stream, site)).await;
        }));
    }
}

async fn greet(mut stream: TcpStream, site: Arc<Site>) -> Result<(), Error> {
    let request = match read_request(&mut stream, site.limits.request_bytes).await {
        Ok(request) => request,
        Err(denial) => return response::text(stream, denial).await,
    };
    let denial = match admit(&request, &site.token) {
        Ok(Route::Page) => return response::page(stream).await,
        Ok(Route::Check) if site.seats.available_permits() == 0 => TOO_MANY_PAGES,
        Ok(Route::Check) => return response::text(stream, (StatusCode::OK, "")).await,
        Ok(Route::Live) => match (create_response(&request), site.seats.clone().try_acquire_owned()) {
            (Ok(head), Ok(seat)) => {
                response::write_head(&mut stream, &head).await?;
                tokio::spawn(async move {
                    live(stream, &site).await;
                    drop(seat);
                });
                return Ok(());
            }
            (Err(_), _) => MALFORMED,
            (_, Err(_)) => TOO_MANY_PAGES,
        },
        Ok(Route::Download(name)) => {
            // The name is only ever compared with those on offer, and never becomes part of a path.
            let file = site.files.borrow().iter().find(|file| file.name == name).and_then(SavedFile::open);
            match (file, site.downloads.clone().try_acquire_owned()) {
                (Some(file), Ok(turn)) => {
                    // A long recording may take more time than a stranger is given.
                    tokio::spawn(async move {
                        let _ = response::download(stream, &name, file, site.limits.patience).await;
                        drop(turn);
                    });
                    return Ok(());
                }
                (None, _) => (StatusCode::NOT_FOUND, "The game has no saved tuning or recording of that name."),
                (_, Err(_)) => (StatusCode::SERVICE_UNAVAILABLE, "Too many downloads are under way. Try again soon."),
            }
        }
        Err(denial) => denial,
    };
    response::refusal(stream, &request, denial).await
}

async fn read_request(stream: &mut TcpStream, most_bytes: usize) -> Result<http::Request<()>, Denial> {
    let (mut buffer, mut filled) = (vec![0; most_bytes], 0);
    while filled < most_bytes {
        filled += stream.read(&mut buffer[filled..]).await.ok().filter(|count| *count > 0).ok_or(MALFORMED)?;
        match http::Request::try_parse(&buffer[..filled]) {
            Ok(None) => {}
            Ok(Some((_, request))) => return Ok(request),
            Err(Error::Protocol(ProtocolError::WrongHttpMethod)) => {
                return Err((StatusCode::NOT_IMPLEMENTED, "Only GET is served."));
            }
            Err(_) => return Err(MALFORMED),
        }
    }
    Err((StatusCode::REQUEST_HEADER_FIELDS_TOO_LARGE, "The request is too large."))
}

/// Ends when the page goes, breaks a limit or stops keeping up.
async fn live(stream: TcpStream, site: &Site) -> Option<()> {
    let (patience, largest) = (site.limits.patience, Some(site.limits.message_bytes));
    let config = WebSocketConfig::default().read_buffer_size(4096).max_message_size(largest).max_frame_size(largest);
    let mut socket = WebSocketStream::from_raw_socket(stream, Role::Server, Some(config)).await;
    let (answers, mut answered) = mpsc::channel(16);
    let mut status = site.status.clone();
    // What is in the slot may date from the last time that a page was open.
    status.mark_unchanged();
    let mut files = site.files.clone();
    if !files.borrow_and_update().is_empty() {
        files.mark_changed();
    }
    let (mut pings, mut last_heard, mut shown) = (interval(patience / 3), Instant::now(), None);
    let mut outgoing = Message::text(protocol::schema());
    loop {
        timeout(patience, socket.send(outgoing)).await.ok()?.ok()?;
        outgoing = loop {
            tokio::select! {
                changed = status.changed() => {
                    changed.ok()?;
                    let latest = status.borrow_and_update().clone()?;
                    break Message::text(protocol::status(&latest, shown.replace(latest.values)));
                }
                Ok(()) = files.changed() => break Message::text(protocol::files(&files.borrow_and_update())),
                Some(answer) = answered.recv() => break Message::text(answer),
                _ = pings.tick() => break (last_heard.elapsed() < patience).then(|| Message::Ping(Default::default()))?,
                incoming = socket.next() => {
                    last_heard = Instant::now();
                    let Message::Text(text) = incoming?.ok()? else { continue };
                    let id = protocol::id_of(&text);
                    let queued = Command::parse(&text).and_then(|command| {
                        let request = Request { command, id, answers: answers.clone() };
                        site.requests.try_send(request).map_err(|_| "the game is busy".to_owned())
                    });
                    if let Err(reason) = queued {
                        break Message::text(protocol::answer(Err(reason), id));
                    }
                }
            }
        };
    }
}
