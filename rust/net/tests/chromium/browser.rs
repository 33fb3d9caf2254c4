//! Headless Chromium at a phone's size, driven through its DevTools socket.

use std::net::{Ipv4Addr, TcpStream};
use std::path::{Path, PathBuf};
use std::process::Command;
use std::{env, fs};

use anyhow::{Context, Result, ensure};
use base64::prelude::{BASE64_STANDARD, Engine};
use freerun_harness::process::{Echo, Process};
use freerun_harness::wait;
use serde_json::{Value, json};
use tempfile::TempDir;
use tokio_tungstenite::tungstenite::{self, Message, WebSocket};

const FLAGS: &[&str] = &[
    "--headless",
    "--disable-gpu",
    "--disable-quic",
    "--no-first-run",
    "--no-proxy-server",
    "--disable-background-networking",
    "--disable-component-update",
    "--disable-sync",
    "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1",
    "--remote-debugging-port=0",
];

pub struct Browser {
    socket: WebSocket<TcpStream>,
    session: Value,
    /// Everything that it has said unasked.
    events: Vec<Value>,
    process: Process,
    profile: TempDir,
}

impl Browser {
    pub fn start() -> Result<Self> {
        let profile = tempfile::tempdir()?;
        let mut command = Command::new(env::var_os("CHROMIUM").context("run this with `cargo xtask test chromium`")?);
        command.args(FLAGS).arg(format!("--user-data-dir={}", profile.path().display()));
        // Chromium won't start as root with its sandbox on.
        #[cfg(unix)]
        if std::os::unix::fs::MetadataExt::uid(&profile.path().metadata()?) == 0 {
            command.arg("--no-sandbox");
        }
        let mut process = Process::start(command, Echo::Off)?;
        let (port, path) = wait::for_some("Chromium listens", || {
            assert!(process.is_running(), "Chromium ended:\n{}", process.log());
            let text = fs::read_to_string(profile.path().join("DevToolsActivePort")).ok()?;
            text.split_once('\n').and_then(|(port, path)| Some((port.parse::<u16>().ok()?, path.trim().to_owned())))
        });
        let stream = TcpStream::connect((Ipv4Addr::LOCALHOST, port))?;
        stream.set_read_timeout(Some(wait::HANG_LIMIT))?;
        let socket = tungstenite::client(format!("ws://127.0.0.1:{port}{path}"), stream)?.0;

        let mut browser = Self { socket, session: Value::Null, events: Vec::new(), process, profile };
        browser
            .call("Browser.setDownloadBehavior", json!({"behavior": "allow", "downloadPath": browser.downloads()}))?;
        browser.add_tab()?;
        Ok(browser)
    }

    /// Later calls go to the new tab, whose id this gives.
    fn add_tab(&mut self) -> Result<Value> {
        self.session = Value::Null;
        let target = self.call("Target.createTarget", json!({"url": "about:blank"}))?["targetId"].take();
        self.session =
            self.call("Target.attachToTarget", json!({"targetId": target, "flatten": true}))?["sessionId"].take();
        for domain in ["Runtime", "Log", "Network"] {
            self.call(&format!("{domain}.enable"), json!({}))?;
        }
        self.call("Emulation.setTouchEmulationEnabled", json!({"enabled": true}))?;
        self.call("Emulation.setFocusEmulationEnabled", json!({"enabled": true}))?;
        self.resize(360, 740)?;
        Ok(target)
    }

    pub fn in_another_tab(&mut self, url: &str, steps: impl FnOnce(&mut Self) -> Result<()>) -> Result<()> {
        let first = self.session.clone();
        let target = self.add_tab()?;
        self.open(url)?;
        steps(self)?;
        self.session = Value::Null;
        self.call("Target.closeTarget", json!({"targetId": target}))?;
        self.session = first;
        self.call("Page.bringToFront", json!({})).map(drop)
    }

    pub fn call(&mut self, method: &str, parameters: Value) -> Result<Value> {
        let mut request = json!({"id": 1, "method": method, "params": parameters});
        if !self.session.is_null() {
            request["sessionId"] = self.session.clone();
        }
        self.socket.send(Message::text(request.to_string()))?;
        loop {
            let mut message: Value = serde_json::from_str(self.socket.read()?.to_text()?)?;
            if message["id"] == 1 {
                ensure!(message["error"].is_null(), "{method}: {}", message["error"]);
                return Ok(message["result"].take());
            }
            self.events.push(message);
        }
    }

    pub fn resize(&mut self, width: u32, height: u32) -> Result<()> {
        let metrics = json!({"width": width, "height": height, "deviceScaleFactor": 1.5, "mobile": width < 600});
        self.call("Emulation.setDeviceMetricsOverride", metrics).map(drop)
    }

    pub fn open(&mut self, url: &str) -> Result<()> {
        self.call("Page.navigate", json!({"url": url})).map(drop)
    }

    /// The value of a JavaScript expression, in which `$` finds an element.
    pub fn get(&mut self, expression: &str) -> Result<Value> {
        let expression = format!("(($) => {expression})((selector) => document.querySelector(selector))");
        let mut answer = self
            .call("Runtime.evaluate", json!({"expression": expression, "returnByValue": true, "awaitPromise": true}))?;
        ensure!(answer["exceptionDetails"].is_null(), "{expression}: {}", answer["exceptionDetails"]);
        Ok(answer["result"]["value"].take())
    }

    #[track_caller]
    pub fn wait_until(&mut self, condition: &str) {
        wait::until(condition, || self.get(condition).is_ok_and(|value| value == true));
    }

    /// An element's text, or "" if it is not shown.
    #[track_caller]
    pub fn text(&mut self, selector: &str) -> String {
        let text = self.get(&format!("$({selector:?}).checkVisibility() ? $({selector:?}).textContent : ''")).unwrap();
        text.as_str().unwrap_or_default().into()
    }

    pub fn commands_sent(&self) -> usize {
        self.events("Network.webSocketFrameSent").len()
    }

    pub fn downloads(&self) -> PathBuf {
        self.profile.path().join("downloads")
    }

    /// Leaves a picture in `$FREERUN_SHOTS`.
    pub fn picture(&mut self, name: &str) -> Result<()> {
        let picture = self.call("Page.captureScreenshot", json!({}))?;
        let folder = env::var_os("FREERUN_SHOTS").context("FREERUN_SHOTS is not set")?;
        fs::create_dir_all(&folder)?;
        Ok(fs::write(
            Path::new(&folder).join(name),
            BASE64_STANDARD.decode(picture["data"].as_str().unwrap_or_default())?,
        )?)
    }

    /// The parameters of each event of this kind so far.
    pub fn events(&self, method: &str) -> Vec<&Value> {
        self.events.iter().filter(|event| event["method"] == method).map(|event| &event["params"]).collect()
    }
}

impl Drop for Browser {
    /// Killing it would leave its children writing to the profile.
    fn drop(&mut self) {
        self.session = Value::Null;
        if self.call("Browser.close", json!({})).is_ok() {
            wait::until("Chromium ends", || !self.process.is_running());
        }
    }
}
