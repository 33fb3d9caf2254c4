use std::net::{IpAddr, Ipv4Addr, SocketAddr};

use freerun_net::operator::{Command, Limits, PlayerStatus, Server, Status};
use freerun_net::remote::Refusal;
use godot::classes::notify::NodeNotification;
use godot::classes::{DirAccess, FileAccess, Ip, ProjectSettings, ResourceSaver, SceneTree, Time};
use godot::global::Error;
use godot::prelude::*;

use super::remote::{FreerunRemote, Targets};
use super::{Service, keep_running, local_player};
use crate::support::{in_editor, refuse, warnings};

const STATUS_INTERVAL: f64 = 0.05;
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
    /// Where saved tuning and recordings go, each in a new file.
    #[export(dir)]
    #[init(val = "user://operator".into())]
    output_folder: GString,

    server: Service<(GString, i64), Server>,
    seconds: f64,
    last_shown: f64,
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
            let outcome = execute(request.command, &tree, &self.output_folder);
            request.answer(outcome);
        }
        if server.open_pages() > 0 && self.seconds - self.last_shown >= STATUS_INTERVAL {
            self.last_shown = self.seconds;
            server.show(status(&tree, self.seconds));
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

fn status(tree: &Gd<SceneTree>, seconds: f64) -> Status {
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
        }
    });
    Status {
        title: ProjectSettings::singleton().get_setting("application/config/name").to_string(),
        seconds,
        allowed: FreerunRemote::shared().bind().get_allowed(),
        player,
        values: Targets::find(tree).values(),
    }
}

fn execute(command: Command, tree: &Gd<SceneTree>, folder: &GString) -> Result<String, String> {
    let player = || local_player(tree).ok_or(NO_PLAYER);
    let unwritable = |path: &GString| format!("{} can't be written", on_disk(path));
    match command {
        Command::Set(change) => {
            FreerunRemote::request(change, tree).map_err(|refusal| refusal.to_string())?;
            Ok(String::new())
        }
        Command::SaveTuning => {
            let tuning = Targets::find(tree).tuning.ok_or(NO_PLAYER)?;
            let path = new_file(folder, "tuning", "tres");
            let error = ResourceSaver::singleton().save_ex(&tuning).path(&path).done();
            if error == Error::OK { Ok(format!("Saved {}", on_disk(&path))) } else { Err(unwritable(&path)) }
        }
        // A recording restarts the player's motion, and is a record of their body's.
        Command::StartRecording if !FreerunRemote::shared().bind().get_allowed() => {
            Err(Refusal::NotAllowed.to_string())
        }
        Command::StartRecording if player()?.bind().is_recording() => Err("a recording is already running".into()),
        Command::StartRecording => {
            let path = new_file(folder, "input", "replay");
            let has_started = player()?.bind_mut().start_recording(path.clone());
            if has_started { Ok(format!("Recording to {}", on_disk(&path))) } else { Err(unwritable(&path)) }
        }
        Command::StopRecording => {
            player()?.bind_mut().stop_recording();
            Ok(String::new())
        }
    }
}

fn new_file(folder: &GString, stem: &str, extension: &str) -> GString {
    // If this fails, so does the write, which says so.
    DirAccess::make_dir_recursive_absolute(folder);
    let time = Time::singleton().get_datetime_string_from_system().to_string().replace(':', "-");
    let path = |number| folder.path_join(&format!("{stem}-{time}-{number}.{extension}"));
    (1..).map(path).find(|path| !FileAccess::file_exists(path)).unwrap_or_default()
}

fn on_disk(path: &GString) -> GString {
    ProjectSettings::singleton().globalize_path(path)
}
