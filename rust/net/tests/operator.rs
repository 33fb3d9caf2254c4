//! The operator's server, on loopback, with plain sockets for clients.

use std::fs;
use std::io::{Read, Write};
use std::net::{Ipv4Addr, TcpStream};
use std::time::Duration;

use freerun_harness::wait;
use freerun_net::operator::{Command, FileKind, Limits, Server, Status};
use freerun_net::remote::Knob;
use serde_json::{Value, json};
use tokio_tungstenite::tungstenite::{self, Message, WebSocket};

const UPGRADE: &str = "Connection: Upgrade\r\nUpgrade: websocket\r\nSec-WebSocket-Version: 13\r\nSec-WebSocket-Key: AAAAAAAAAAAAAAAAAAAAAA==\r\n";

struct Site {
    server: Server,
    token: String,
}

impl Site {
    fn start(limits: Limits) -> Self {
        let server = Server::start((Ipv4Addr::LOCALHOST, 0).into(), limits).unwrap();
        let token = server.url(Ipv4Addr::LOCALHOST.into()).split_once("token=").unwrap().1.to_owned();
        Self { server, token }
    }

    fn connect(&self) -> TcpStream {
        let stream = TcpStream::connect(self.server.address()).unwrap();
        stream.set_read_timeout(Some(wait::HANG_LIMIT)).unwrap();
        stream
    }

    fn status_of(&self, request: &str) -> u16 {
        let (mut stream, mut start) = (self.connect(), [0; 12]);
        stream.write_all(request.replace("TOKEN", &self.token).as_bytes()).unwrap();
        stream.read_exact(&mut start).unwrap();
        str::from_utf8(&start[9..]).unwrap().parse().unwrap()
    }

    fn get(&self, target: &str, headers: &str) -> u16 {
        self.status_of(&format!("GET {target} HTTP/1.1\r\nHost: {}\r\n{headers}\r\n", self.server.address()))
    }

    /// A live page, and the schema that it was sent.
    fn open(&self) -> (WebSocket<TcpStream>, Value) {
        let url = format!("ws://{}/live?token={}", self.server.address(), self.token);
        let mut page = tungstenite::client(url, self.connect()).unwrap().0;
        let schema = read(&mut page);
        (page, schema)
    }
}

fn read(page: &mut WebSocket<TcpStream>) -> Value {
    loop {
        if let Message::Text(text) = page.read().unwrap() {
            return serde_json::from_str(&text).unwrap();
        }
    }
}

#[test]
fn every_request_needs_this_runs_token() {
    let (site, other) = (Site::start(Limits::default()), Site::start(Limits::default()));
    for (path, headers, welcome) in
        [("/", "", 200), ("/live", UPGRADE, 101), ("/check", "", 200), ("/favicon.ico", "", 404)]
    {
        assert_eq!(site.get(&format!("{path}?token=TOKEN"), headers), welcome);
        for query in ["", "?token=", "?token=TOKEN0", &format!("?token={}", other.token)] {
            assert_eq!(site.get(&format!("{path}{query}"), headers), 403, "{path}{query}");
        }
    }
}

#[test]
fn other_origins_are_refused_even_with_the_token() {
    let site = Site::start(Limits::default());
    let from = |origin: &str| site.get("/live?token=TOKEN", &format!("{UPGRADE}Origin: {origin}\r\n"));
    assert_eq!(from(&format!("http://{}", site.server.address())), 101);
    for origin in ["http://other.invalid", "http://127.0.0.1:1", "null", "é"] {
        assert_eq!(from(origin), 403, "{origin}");
    }
    let named = |host| site.status_of(&format!("GET /?token=TOKEN HTTP/1.1\r\nHost: {host}\r\n\r\n"));
    assert_eq!(["other.invalid", "localhost:1", "[::1]:1"].map(named), [403, 200, 200]);
}

#[test]
fn large_malformed_and_other_requests_are_refused() {
    let site = Site::start(Limits::default());
    assert_eq!(site.get("/?token=TOKEN", &format!("Padding: {}\r\n", "a".repeat(20_000))), 431);
    assert_eq!(site.status_of("\0\0\0\r\n\r\n"), 400);
    assert_eq!(site.status_of("POST /?token=TOKEN HTTP/1.1\r\n\r\n"), 501);
    assert_eq!(site.get("/live?token=TOKEN", ""), 400);

    let mut page = site.open().0;
    page.send(Message::text(" ".repeat(2000))).unwrap();
    while let Ok(message) = page.read() {
        assert!(!message.is_text(), "{message}");
    }
    assert_eq!(site.get("/?token=TOKEN", ""), 200);
}

#[test]
fn pages_are_counted_and_idle_connections_make_way() {
    let site = Site::start(Limits { pages: 2, strangers: 4, patience: Duration::from_secs(600), ..Limits::default() });
    let mut idle: Vec<_> = (0..10).map(|_| site.connect()).collect();
    assert_eq!(idle[0].read(&mut [0]).unwrap(), 0);
    let mut pages = vec![site.open(), site.open()];
    assert_eq!(site.get("/live?token=TOKEN", UPGRADE), 503);
    pages.pop();
    wait::until("a seat is free", || site.server.open_pages() == 1);
    site.open();
}

#[test]
fn a_page_that_stops_reading_is_dropped_and_holds_nobody_up() {
    let site = Site::start(Limits { patience: Duration::from_secs(2), ..Limits::default() });
    let (mut silent, _stuck, mut page) = (site.connect(), site.open(), site.open().0);
    let mut status = Status { title: "long".repeat(50_000), ..Status::default() };
    wait::until("the stuck page is dropped", || {
        status.seconds += 1.0;
        site.server.show(status.clone());
        assert_eq!(read(&mut page)["status"]["seconds"], status.seconds);
        site.server.open_pages() == 1
    });
    assert_eq!(silent.read(&mut [0]).unwrap(), 0);
}

#[test]
fn the_page_is_told_of_every_value_and_then_only_of_changes() {
    let site = Site::start(Limits::default());
    let ((mut page, schema), mut status) = (site.open(), Status::default());
    assert_eq!(schema["knobs"].as_array().unwrap().len(), Knob::all().count());
    let mut values_for = |status: &Status| {
        site.server.show(status.clone());
        read(&mut page)["values"].take()
    };
    assert_eq!(values_for(&status).as_object().unwrap().len(), Knob::all().count());
    assert_eq!(values_for(&status), Value::Null);
    status.values.tuning.coyote_time = 0.35;
    assert_eq!(values_for(&status)["coyote_time"], 0.35);
}

#[test]
fn only_valid_commands_reach_the_game_and_a_flood_is_turned_away() {
    let mut site = Site::start(Limits::default());
    let mut page = site.open().0;
    for bad in ["{", r#"{"do":"quit"}"#, r#"{"do":"set","name":"walk_gain","value":5}"#] {
        page.send(bad.into()).unwrap();
        assert_eq!(read(&mut page)["ok"], false);
    }
    assert!(site.server.take_requests().is_empty());

    (0..65).for_each(|_| page.send(r#"{"do":"save_tuning"}"#.into()).unwrap());
    assert_eq!(read(&mut page)["text"], "the game is busy");
    let mut requests = site.server.take_requests();
    assert!(requests.len() == 64 && matches!(requests[0].command, Command::SaveTuning));
    requests.remove(0).answer(Ok("saved".into()));
    assert_eq!(read(&mut page), json!({"type": "answer", "ok": true, "text": "saved"}));
}

#[test]
fn dropping_the_server_closes_its_pages() {
    let site = Site::start(Limits::default());
    let mut page = site.open().0;
    drop(site);
    let error = std::iter::repeat_with(|| page.read()).find_map(Result::err).unwrap();
    assert!(!matches!(&error, tungstenite::Error::Io(io) if io.kind() == std::io::ErrorKind::WouldBlock), "{error}");
}

#[test]
fn only_the_games_own_finished_files_are_downloads_and_they_need_the_token() {
    let (site, scratch) = (Site::start(Limits::default()), tempfile::tempdir().unwrap());
    let folder = scratch.path().join("saved");
    fs::create_dir(&folder).unwrap();
    let [saved, unfinished, linked] =
        [1, 2, 3].map(|number| FileKind::Recording.file_name("2030-01-31T09:05:00", number));
    let outside = format!("../{saved}");
    for name in [&saved, &unfinished, &outside, "settings.json", "tuning-mine.tres"] {
        fs::write(folder.join(name), "text").unwrap();
    }
    #[cfg(unix)]
    std::os::unix::fs::symlink(folder.join(&outside), folder.join(&linked)).unwrap();
    site.server.offer_files(&folder, Some(&unfinished));

    assert_eq!(read(&mut site.open().0)["files"], json!([{"name": saved, "kind": "recording", "bytes": 4}]));
    assert_eq!(
        ["?token=TOKEN", "?token=0", ""].map(|query| site.get(&format!("/files/{saved}{query}"), "")),
        [200, 403, 403]
    );
    for name in [&unfinished, &linked, &outside, "settings.json", "tuning-mine.tres", ""] {
        assert_eq!(site.get(&format!("/files/{name}?token=TOKEN"), ""), 404, "{name}");
    }
    fs::remove_file(folder.join(&saved)).unwrap();
    assert_eq!(site.get(&format!("/files/{saved}?token=TOKEN"), ""), 404);
}
