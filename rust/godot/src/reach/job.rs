//! A run of the command, which the editor never waits for.

use std::io::{self, BufRead, BufReader, ErrorKind, Read};
use std::path::PathBuf;
use std::process::{Child, Command, Stdio};
use std::sync::{Arc, Mutex};
use std::thread::JoinHandle;

use super::settings;
use crate::support::lock;

/// Dropping it ends the process.
pub struct Job {
    child: Child,
    output: Option<JoinHandle<Vec<u8>>>,
    /// Reads standard error into `log`.
    listener: Option<JoinHandle<()>>,
    log: Arc<Mutex<Vec<String>>>,
}

/// The program that is set, or else the one on the PATH, or where cargo installs it. An editor that was started from
/// the desktop often lacks that folder on its PATH.
fn programs(chosen: Option<&str>) -> Vec<PathBuf> {
    let installed = std::env::home_dir().map(|home| home.join(".cargo/bin/freerun"));
    chosen.map_or_else(|| ["freerun".into()].into_iter().chain(installed).collect(), |path| vec![path.into()])
}

fn spawn(program: PathBuf, arguments: &[String]) -> io::Result<Child> {
    let mut command = Command::new(program);
    command.args(arguments).stdin(Stdio::null()).stdout(Stdio::piped()).stderr(Stdio::piped());
    #[cfg(windows)]
    {
        const CREATE_NO_WINDOW: u32 = 0x0800_0000;
        std::os::windows::process::CommandExt::creation_flags(&mut command, CREATE_NO_WINDOW);
    }
    command.spawn()
}

impl Job {
    pub fn start(chosen: Option<&str>, arguments: &[String]) -> Result<Self, String> {
        let is_missing = |result: &io::Result<_>| result.as_ref().is_err_and(|it| it.kind() == ErrorKind::NotFound);
        let found = programs(chosen).into_iter().map(|program| spawn(program, arguments)).find(|it| !is_missing(it));
        let name = chosen.unwrap_or("freerun");
        let missing = format!(
            "the command \"{name}\" was not found. In Freerun's source, run `cargo install --path rust/cli`; or set \
             {} in the Editor Settings to where it is",
            settings::COMMAND
        );
        let mut child = found.ok_or(missing)?.map_err(|error| format!("\"{name}\" can't be started: {error}"))?;

        let output = child.stdout.take().map(|mut pipe| {
            std::thread::spawn(move || {
                let mut bytes = Vec::new();
                // What is cut short will fail to parse.
                _ = pipe.read_to_end(&mut bytes);
                bytes
            })
        });
        let log = Arc::new(Mutex::new(Vec::new()));
        let listener = child.stderr.take().map(|pipe| {
            let (log, lines) = (log.clone(), BufReader::new(pipe).lines().map_while(Result::ok));
            std::thread::spawn(move || lines.for_each(|line| lock(&log).push(line)))
        });
        Ok(Self { child, output, listener, log })
    }

    /// Its last word on how it is going.
    pub fn progress(&self) -> String {
        lock(&self.log).last().cloned().unwrap_or_default()
    }

    /// What it has said, other than its progress, which starts with a number.
    pub fn remarks(&self) -> Vec<String> {
        let is_remark = |line: &&String| line.starts_with(|letter: char| !letter.is_ascii_digit());
        lock(&self.log).iter().filter(is_remark).cloned().collect()
    }

    /// Its standard output, once it has ended.
    pub fn poll(&mut self) -> Option<Vec<u8>> {
        let is_read = self.output.as_ref()?.is_finished() && self.listener.iter().all(JoinHandle::is_finished);
        (is_read && !matches!(self.child.try_wait(), Ok(None))).then(|| self.output.take()?.join().ok())?
    }
}

impl Drop for Job {
    fn drop(&mut self) {
        _ = self.child.kill();
        _ = self.child.wait();
        // No thread may outlive the library. They end when the pipes close, which a wrapper script can put off.
        let (output, listener) = (self.output.take(), self.listener.take());
        crate::background::spawn(Box::new(move || {
            drop((output.map(JoinHandle::join), listener.map(JoinHandle::join)))
        }));
    }
}
