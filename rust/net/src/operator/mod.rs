//! The operator's page: one HTML document and one WebSocket, served on a thread of their own.
//!
//! The game only ever swaps a [`Status`] into a slot and empties a bounded queue, so no client can hold it up.

mod admission;
mod connection;
mod files;
mod protocol;
mod qr;
mod response;

use std::io;
use std::net::{IpAddr, SocketAddr};
use std::path::Path;
use std::sync::Arc;
use std::time::Duration;

pub use files::FileKind;
use files::SavedFile;
pub use protocol::{Command, PlayerStatus, Status};
pub use qr::QrPicture;
use tokio::net::TcpListener;
use tokio::sync::{Semaphore, mpsc, watch};

use crate::worker::{Worker, random_hex};

const QUEUED_REQUESTS: usize = 64;

#[derive(Clone, Copy, Debug)]
pub struct Limits {
    /// Pages open at once, and downloads under way.
    pub pages: usize,
    /// Connections that have yet to show the token. A further one evicts the oldest.
    pub strangers: usize,
    pub request_bytes: usize,
    pub message_bytes: usize,
    /// How long a client may take to send its request, accept a message or answer a ping.
    pub patience: Duration,
}

impl Default for Limits {
    fn default() -> Self {
        Self {
            pages: 8,
            strangers: 32,
            request_bytes: 16 << 10,
            message_bytes: 1 << 10,
            patience: Duration::from_secs(10),
        }
    }
}

/// A command from a page, which awaits an answer.
pub struct Request {
    pub command: Command,
    id: Option<u64>,
    answers: mpsc::Sender<String>,
}

impl Request {
    /// Shows the text on the page that asked. An empty success shows nothing.
    pub fn answer(self, outcome: Result<String, String>) {
        let _ = self.answers.try_send(protocol::answer(outcome, self.id));
    }
}

/// What every connection shares.
struct Site {
    token: String,
    limits: Limits,
    seats: Arc<Semaphore>,
    downloads: Arc<Semaphore>,
    files: watch::Receiver<Vec<SavedFile>>,
    status: watch::Receiver<Option<Status>>,
    requests: mpsc::Sender<Request>,
}

pub struct Server {
    address: SocketAddr,
    site: Arc<Site>,
    status: watch::Sender<Option<Status>>,
    files: watch::Sender<Vec<SavedFile>>,
    requests: mpsc::Receiver<Request>,
    _worker: Worker,
}

impl Server {
    pub fn start(address: SocketAddr, limits: Limits) -> io::Result<Self> {
        let listener = std::net::TcpListener::bind(address)?;
        listener.set_nonblocking(true)?;
        let address = listener.local_addr()?;
        let (status, watcher) = watch::channel(None);
        let (asker, requests) = mpsc::channel(QUEUED_REQUESTS);
        let (files, offered) = watch::channel(Vec::new());
        let [seats, downloads] = [limits.pages; 2].map(|most| Arc::new(Semaphore::new(most)));
        let site = Arc::new(Site {
            token: random_hex()?,
            limits,
            seats,
            downloads,
            files: offered,
            status: watcher,
            requests: asker,
        });
        let served = site.clone();
        let worker = Worker::spawn("freerun-operator", async move |stop| {
            if let Ok(listener) = TcpListener::from_std(listener) {
                tokio::select! {
                    () = connection::accept_all(listener, served) => {}
                    _ = stop => {}
                }
            }
        })?;
        Ok(Self { address, site, status, files, requests, _worker: worker })
    }

    pub fn address(&self) -> SocketAddr {
        self.address
    }

    /// The page's address for someone who reaches this machine at `host`.
    pub fn url(&self, host: IpAddr) -> String {
        format!("http://{}/?token={}", SocketAddr::new(host, self.address.port()), self.site.token)
    }

    pub fn open_pages(&self) -> usize {
        self.site.limits.pages - self.site.seats.available_permits()
    }

    /// A page that is behind skips to the latest.
    pub fn show(&self, status: Status) {
        self.status.send_replace(Some(status));
    }

    /// Offers the tunings and recordings now in `folder` as downloads, except for one that is still being written.
    pub fn offer_files(&self, folder: &Path, unfinished: Option<&str>) {
        let mut found = files::list(folder);
        found.retain(|file| Some(file.name.as_str()) != unfinished);
        self.files.send_if_modified(|offered| std::mem::replace(offered, found) != *offered);
    }

    pub fn take_requests(&mut self) -> Vec<Request> {
        std::iter::from_fn(|| self.requests.try_recv().ok()).take(QUEUED_REQUESTS).collect()
    }
}
