//! A link between the browser and the game that a test can cut, as a phone's Wi-Fi is.

use std::io;
use std::net::{Ipv4Addr, Shutdown, SocketAddr, TcpListener, TcpStream};
use std::sync::{Arc, Mutex};
use std::thread;

use anyhow::Result;

struct State {
    /// `None` while the link is cut.
    game: Option<SocketAddr>,
    streams: Vec<TcpStream>,
}

pub struct Relay {
    pub address: SocketAddr,
    state: Arc<Mutex<State>>,
}

impl Relay {
    pub fn to(game: SocketAddr) -> Result<Self> {
        let listener = TcpListener::bind((Ipv4Addr::LOCALHOST, 0))?;
        let state = Arc::new(Mutex::new(State { game: Some(game), streams: Vec::new() }));
        let relay = Self { address: listener.local_addr()?, state: state.clone() };
        thread::spawn(move || {
            for browser in listener.incoming().flatten() {
                // A failure closes the browser's connection, which is what the page should see.
                let _ = join(browser, &mut state.lock().unwrap());
            }
        });
        Ok(relay)
    }

    /// Closes every connection. New ones go to `game`, or are closed too.
    pub fn switch_to(&self, game: Option<SocketAddr>) {
        let mut state = self.state.lock().unwrap();
        state.game = game;
        state.streams.drain(..).for_each(|stream| drop(stream.shutdown(Shutdown::Both)));
    }
}

fn join(browser: TcpStream, state: &mut State) -> io::Result<()> {
    let Some(game) = state.game else { return Ok(()) };
    let game = TcpStream::connect(game)?;
    for (mut from, mut to) in [(browser.try_clone()?, game.try_clone()?), (game, browser)] {
        to.set_nodelay(true)?;
        state.streams.push(from.try_clone()?);
        thread::spawn(move || {
            let _ = io::copy(&mut from, &mut to);
            to.shutdown(Shutdown::Write)
        });
    }
    Ok(())
}
