use std::net::{IpAddr, Ipv4Addr, SocketAddr};
use std::path::Path;
use std::time::{Duration, Instant};

use freerun_net::operator::{Command, FileKind, Limits, PlayerStatus, QrPicture, Server, Status};
use freerun_net::remote::Refusal;
use godot::classes::image::Format;
use godot::classes::notify::NodeNotification;
use godot::classes::{DirAccess, FileAccess, Image, ImageTexture, Ip, ProjectSettings, ResourceSaver, SceneTree, Time};
use godot::global::Error;
use godot::prelude::*;

use super::remote::{FreerunRemote, Targets};
use super::service::Service;
use super::{keep_running, local_player};
use crate::support::{in_editor, refuse, warnings};

/// On the real clock, so that a game in slow motion does not look offline.
const STATUS_INTERVAL: Duration = Duration::from_millis(50);
const NO_PLAYER: &str = "there is no player in the scene";

/// Serves a web page on which someone outside the headset watches the player, and changes settings and tuning.
///
/// It prints the page's URL, which holds a random token. Changes apply only after the player allows them in the menu.
/// The page is plain HTTP: on a network that you don't trust, keep [member address] on loopback and use a tunnel.
#[derive(GodotClass)]
#[class(tool, init, base = Node)]
pub struct FreerunOperator {
    /// No socket is open until this is on. Each start makes a new token.
    #[export]
    #[var(set)]
    enabled: bool,
    /// The address to listen on. `127.0.0.1` serves this machine only; `0.0.0.0` also serves a phone on its network.
    #[export]
    #[init(val = "127.0.0.1".into())]
    address: GString,
    /// 0 takes any free port.
    #[export(range = (0.0, 65535.0))]
    #[init(val = 8420)]
    port: i64,
    /// Where saved tuning and recordings go, each in a new file. The page offers them as downloads.
    #[export(dir)]
    #[init(val = "user://operator".into())]
    output_folder: GString,

    server: Service<(GString, i64), Server>,
    seconds: f64,
    last_shown: Option<Instant>,
    /// The name of the file that a page is having recorded.
    recording: Option<String>,
    /// How many pages were open when the folder was last listed. `None` once its files have changed.
    listed_for: Option<usize>,
    base: Base<Node>,
}

#[godot_api]
impl INode for FreerunOperator {
    fn on_notification(&mut self, what: NodeNotification) {
        match what {
            _ if in_editor() => {}
            NodeNotification::ENTER_TREE => keep_running(&mut self.base_mut()),
            NodeNotification::INTERNAL_PROCESS => self.serve(),
            NodeNotification::EXIT_TREE => self.server = Service::default(),
            _ => {}
        }
    }

    fn get_configuration_warnings(&self) -> PackedStringArray {
        let address = self.address.to_string().parse::<IpAddr>();
        warnings([
            (address.is_err(), "The address must be an IP address, such as 127.0.0.1."),
            (
                address.is_ok_and(|address| !address.is_loopback()),
                "The page is open to the network, unencrypted. Anyone who sees its URL can use it.",
            ),
        ])
    }
}

#[godot_api]
impl FreerunOperator {
    /// The page's URL, with its token, or "" while it is not being served.
    #[func]
    fn get_url(&mut self) -> GString {
        self.reconfigure();
        self.server.running.as_ref().map(|server| GString::from(&url(server))).unwrap_or_default()
    }

    /// [method get_url] as a QR code with its white margin, or null while the page is not being served. It holds the
    /// token, so show it only where you would show the URL.
    #[func]
    fn get_qr_code(&mut self) -> Option<Gd<ImageTexture>> {
        self.reconfigure();
        let QrPicture { side, pixels } = QrPicture::of(&url(self.server.running.as_ref()?))?;
        let image = Image::create_from_data(side, side, false, Format::L8, &pixels.into())?;
        ImageTexture::create_from_image(&image)
    }

    #[func]
    fn set_enabled(&mut self, enabled: bool) {
        self.enabled = enabled;
        if !enabled {
            self.server = Service::default();
        }
    }
}

impl FreerunOperator {
    fn reconfigure(&mut self) {
        let is_wanted = self.enabled && !in_editor() && self.base().is_inside_tree();
        if !self.server.stop_unless(is_wanted.then(|| (self.address.clone(), self.port))) || !is_wanted {
            return;
        }
        match self.listen() {
            Ok(server) => {
                godot_print!("Freerun operator's page: {}", url(&server));
                self.server.running = Some(server);
                self.listed_for = None;
                // This puts the switch in the menu.
                FreerunRemote::shared();
            }
            Err(why) => refuse(&self.base(), &format!("serve on {} port {}", self.address, self.port), why),
        }
    }

    fn listen(&self) -> Result<Server, String> {
        let address = self.address.to_string().parse().map_err(|_| "that is not an IP address")?;
        let port = self.port.try_into().map_err(|_| "a port is from 0 to 65535")?;
        Server::start(SocketAddr::new(address, port), Limits::default()).map_err(|error| error.to_string())
    }

    fn serve(&mut self) {
        self.reconfigure();
        let tree = self.base().get_tree();
        self.seconds += self.base().get_process_delta_time();
        let Some(server) = &mut self.server.running else { return };
        for request in server.take_requests() {
            if matches!(request.command, Command::SaveTuning) {
                self.listed_for = None;
            }
            let outcome = execute(request.command, &tree, &self.output_folder, &mut self.recording);
            request.answer(outcome);
        }
        // The game may end a recording too.
        if self.recording.is_some() && !local_player(&tree).is_some_and(|player| player.bind().is_recording()) {
            (self.recording, self.listed_for) = (None, None);
        }
        let pages = server.open_pages();
        if self.listed_for.replace(pages) != Some(pages) {
            server.offer_files(Path::new(&on_disk(&self.output_folder).to_string()), self.recording.as_deref());
        }
        if pages > 0 && self.last_shown.is_none_or(|shown| shown.elapsed() >= STATUS_INTERVAL) {
            self.last_shown = Some(Instant::now());
            server.show(status(&tree, self.seconds, self.recording.clone()));
        }
    }
}

/// A server on every interface is named by one that a phone is likely to reach.
fn url(server: &Server) -> String {
    let host = server.address().ip();
    if !host.is_unspecified() {
        return server.url(host);
    }
    let addresses = Ip::singleton().get_local_addresses();
    let addresses = addresses.as_slice().iter().filter_map(|address| address.to_string().parse::<Ipv4Addr>().ok());
    let best =
        addresses.max_by_key(|address| (!address.is_loopback(), address.is_private(), address.octets()[0] == 192));
    server.url(best.unwrap_or(Ipv4Addr::LOCALHOST).into())
}

fn status(tree: &Gd<SceneTree>, seconds: f64, recording_file: Option<String>) -> Status {
    let player = local_player(tree).map(|node| {
        let player = node.bind();
        let (head, frame) = (player.core.head(player.feet()), player.core.frame());
        PlayerStatus {
            state: player.get_state().to_string(),
            // The body stays put while the player walks about near it.
            position: frame.with_height(head.position, frame.height(player.feet())),
            speed: node.get_linear_velocity().length(),
            heading: head.heading(),
            recording: player.is_recording(),
            recording_file,
        }
    });
    let values = Targets::find(tree).values();
    Status {
        title: ProjectSettings::singleton().get_setting("application/config/name").to_string(),
        seconds,
        allowed: FreerunRemote::shared().bind().get_allowed(),
        player,
        values,
        altered: FreerunRemote::read(|remote| remote.altered(&values)),
    }
}

fn execute(
    command: Command,
    tree: &Gd<SceneTree>,
    folder: &GString,
    recording: &mut Option<String>,
) -> Result<String, String> {
    let player = || local_player(tree).ok_or(NO_PLAYER);
    let unwritable = |path: &GString| format!("{} can't be written", on_disk(path));
    match command {
        Command::Set(change) => {
            FreerunRemote::request(change, tree).map_err(|refusal| refusal.to_string())?;
            Ok(String::new())
        }
        Command::Undo(only) => {
            FreerunRemote::undo(only).map_err(|refusal| refusal.to_string())?;
            Ok(String::new())
        }
        Command::SaveTuning => {
            // The page shows where each value is heading, which the player's own tuning may not have reached.
            let targets = Targets::find(tree);
            let settled = FreerunRemote::read(|remote| remote.settled_tuning(&targets.values()));
            let tuning = targets.tuning.ok_or(NO_PLAYER)?.duplicate_resource();
            tuning.bind().change(|values| *values = settled);
            let path = new_file(folder, FileKind::Tuning);
            let error = ResourceSaver::singleton().save_ex(&tuning).path(&path).done();
            if error == Error::OK { Ok(format!("Saved {}", on_disk(&path))) } else { Err(unwritable(&path)) }
        }
        // A recording restarts the player's motion, and is a record of their body's.
        Command::StartRecording if !FreerunRemote::shared().bind().get_allowed() => {
            Err(Refusal::NotAllowed.to_string())
        }
        Command::StartRecording if player()?.bind().is_recording() => Err("a recording is already running".into()),
        Command::StartRecording => {
            let path = new_file(folder, FileKind::Recording);
            let has_started = player()?.bind_mut().start_recording(path.clone());
            *recording = has_started.then(|| path.get_file().to_string());
            if has_started { Ok(format!("Recording to {}", on_disk(&path))) } else { Err(unwritable(&path)) }
        }
        Command::StopRecording => {
            player()?.bind_mut().stop_recording();
            Ok(String::new())
        }
    }
}

fn new_file(folder: &GString, kind: FileKind) -> GString {
    // If this fails, so does the write, which says so.
    DirAccess::make_dir_recursive_absolute(folder);
    let time = Time::singleton().get_datetime_string_from_system().to_string();
    let path = |number| folder.path_join(&kind.file_name(&time, number));
    (1..).map(path).find(|path| !FileAccess::file_exists(path)).unwrap_or_default()
}

fn on_disk(path: &GString) -> GString {
    ProjectSettings::singleton().globalize_path(path)
}
