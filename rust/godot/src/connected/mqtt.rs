use std::collections::BTreeSet;

use freerun_net::mqtt::{self, Client, Error, Event, Message, Options, QoS, Security};
use freerun_net::remote::Change;
use godot::classes::FileAccess;
use godot::classes::notify::NodeNotification;
use godot::prelude::*;

use super::keep_running;
use super::remote::FreerunRemote;
use super::service::Service;
use crate::deferred::{Emitter, EventQueue, emit_signal};
use crate::support::{in_editor, name, refuse, strings};

/// An MQTT 3.1.1 client. It connects, and reconnects, off the main thread; its signals come on the main one.
///
/// Subscriptions outlast a lost connection. Messages do not, so that no command reaches a machine late.
/// Changing a property makes a new connection.
#[derive(GodotClass)]
#[class(tool, init, base = Node)]
pub struct FreerunMqtt {
    /// No socket is open until this is on.
    #[export]
    #[var(set)]
    enabled: bool,
    /// The broker's name or address, with no scheme or port.
    #[export]
    #[init(val = "localhost".into())]
    host: GString,
    /// 0 is the usual one: 1883, or 8883 with TLS.
    #[export(range = (0.0, 65535.0))]
    port: i64,
    /// A number from -4 to 4, sent as text to this topic, sets [member FreerunSettings.walk_gain] once the player has
    /// allowed remote changes in the menu. Retained messages are ignored.
    #[export]
    walk_gain_topic: GString,
    #[export_group(name = "Security")]
    /// Encrypts the connection, and checks the broker's certificate.
    #[export]
    use_tls: bool,
    /// The certificate of the authority that signed the broker's, in PEM. If empty, the public authorities are trusted.
    #[export(file = "*.pem,*.crt")]
    authority_file: GString,
    /// If empty, a random one. Two clients with one id push each other off the broker.
    #[export]
    client_id: GString,
    /// If empty, it connects anonymously.
    #[export]
    username: GString,
    /// Set it from a script. It is not exported, so that it can't end up in a scene file.
    #[var]
    password: GString,

    client: Service<Config, Client>,
    filters: BTreeSet<String>,
    is_connected: bool,
    events: EventQueue<Event>,
    /// A sensor that sends a bad value tends to send it often.
    last_warning: String,
    base: Base<Node>,
}

/// The properties whose change makes a new connection.
#[derive(PartialEq)]
struct Config {
    texts: [GString; 6],
    port: i64,
    use_tls: bool,
}

#[godot_api]
impl INode for FreerunMqtt {
    fn on_notification(&mut self, what: NodeNotification) {
        match what {
            _ if in_editor() => {}
            NodeNotification::ENTER_TREE => keep_running(&mut self.base_mut()),
            NodeNotification::INTERNAL_PROCESS => self.poll(),
            NodeNotification::EXIT_TREE => self.reconfigure(None),
            _ => {}
        }
    }

    fn get_configuration_warnings(&self) -> PackedStringArray {
        let is_local = ["localhost", "127.0.0.1", "::1"].iter().any(|host| self.host == *host);
        let is_exposed = !self.username.is_empty() && !self.use_tls && !is_local;
        let problem = self.options().and_then(|options| options.check().map_err(|error| error.to_string())).err();
        let exposed = is_exposed.then(|| "Without TLS, the password crosses the network as plain text.".into());
        strings(problem.map(|problem| format!("It can't connect: {problem}.")).into_iter().chain(exposed))
    }
}

#[godot_api]
impl FreerunMqtt {
    /// The broker has let this client in, for the first time or again.
    #[signal]
    fn connected();

    /// The connection has ended, or could not be made. It is tried again for as long as the node is enabled.
    #[signal]
    fn disconnected(reason: GString);

    /// The broker has confirmed a subscription, as it does after each connection.
    #[signal]
    fn subscribed(filter: GString);

    /// For text, call `payload.get_string_from_utf8()`. A `retained` message dates from before the subscription.
    #[signal]
    fn message_received(topic: GString, payload: PackedByteArray, retained: bool);

    /// Sends a [String] or a [PackedByteArray] of up to 256 KiB. `qos` is 0, 1 or 2.
    /// Returns false, having queued nothing, while there is no connection or 256 messages are waiting.
    #[func]
    fn publish(
        &self,
        topic: GString,
        payload: Variant,
        #[opt(default = false)] retain: bool,
        #[opt(default = 0)] qos: i64,
    ) -> bool {
        let payload = match payload.get_type() {
            VariantType::STRING | VariantType::STRING_NAME => payload.to_string().into_bytes(),
            VariantType::PACKED_BYTE_ARRAY => payload.to::<PackedByteArray>().to_vec(),
            _ => return self.refuse("publish", "the payload must be a String or a PackedByteArray"),
        };
        let levels = [QoS::AtMostOnce, QoS::AtLeastOnce, QoS::ExactlyOnce];
        let Some(qos) = usize::try_from(qos).ok().and_then(|index| levels.get(index)) else {
            return self.refuse("publish", format!("qos is {qos}, and must be 0, 1 or 2"));
        };
        let message = Message { topic: topic.to_string(), payload, retained: retain };
        let sent =
            message.check().and_then(|()| self.client.running.as_ref().ok_or(Error::Offline)?.publish(message, *qos));
        match sent {
            Ok(()) => true,
            Err(Error::Offline | Error::Full) => false,
            Err(error) => self.refuse("publish", error),
        }
    }

    /// Asks for the messages whose topics match `filter`, which may hold `+` and `#`. It may be called at any time.
    #[func]
    fn subscribe(&mut self, filter: GString) -> bool {
        let filter = filter.to_string();
        let asked =
            self.client.running.as_ref().map_or(mqtt::check_filter(&filter), |client| client.subscribe(&filter));
        match asked {
            Ok(()) => _ = self.filters.insert(filter),
            Err(error) => return self.refuse("subscribe", error),
        }
        true
    }

    /// Ends a subscription made with the same `filter`.
    #[func]
    fn unsubscribe(&mut self, filter: GString) {
        let client = self.client.running.as_ref().filter(|_| filter != self.walk_gain_topic);
        match client.map_or(Ok(()), |client| client.unsubscribe(&filter.to_string())) {
            Ok(()) => _ = self.filters.remove(&filter.to_string()),
            Err(error) => _ = self.refuse("unsubscribe", error),
        }
    }

    /// True between [signal connected] and [signal disconnected].
    #[func]
    fn is_connected_to_broker(&self) -> bool {
        self.is_connected
    }

    #[func]
    fn set_enabled(&mut self, enabled: bool) {
        self.enabled = enabled;
        if !enabled {
            self.reconfigure(None);
        }
    }
}

impl FreerunMqtt {
    fn options(&self) -> Result<Options, String> {
        let file = &self.authority_file;
        let security = match (self.use_tls, file.is_empty()) {
            (false, true) => Security::Plain,
            (false, false) => return Err("an authority's file is given, but use_tls is off".into()),
            (true, true) => Security::PublicTls,
            (true, false) if !FileAccess::file_exists(file) => return Err(format!("there is no file \"{file}\"")),
            (true, false) => Security::PrivateTls(FileAccess::get_file_as_bytes(file).to_vec()),
        };
        if !self.walk_gain_topic.is_empty() {
            mqtt::check_topic(&self.walk_gain_topic.to_string()).map_err(|error| error.to_string())?;
        }
        let port = u16::try_from(self.port).map_err(|_| "a port is from 0 to 65535")?;
        let [host, client_id, username, password] =
            [&self.host, &self.client_id, &self.username, &self.password].map(GString::to_string);
        Ok(Options {
            host,
            port: (port != 0).then_some(port),
            client_id,
            username,
            password,
            security,
            ..Options::default()
        })
    }

    fn start(&self) -> Result<Client, String> {
        let client = Client::start(&self.options()?).map_err(|error| error.to_string())?;
        let walk_gain = (!self.walk_gain_topic.is_empty()).then(|| self.walk_gain_topic.to_string());
        if walk_gain.is_some() {
            // This puts the switch in the menu.
            FreerunRemote::shared();
        }
        let mut filters = self.filters.iter().chain(&walk_gain);
        filters.try_for_each(|filter| client.subscribe(filter)).map_err(|error| error.to_string())?;
        Ok(client)
    }

    fn reconfigure(&mut self, wanted: Option<Config>) {
        if !self.client.stop_unless(wanted) {
            return;
        }
        self.events.clear();
        if std::mem::take(&mut self.is_connected) {
            self.queue(Event::Disconnected("it was closed by the game".into()));
        }
        if self.client.config.is_some() {
            self.client.running = self.start().inspect_err(|why| _ = self.refuse("connect", why)).ok();
        }
    }

    fn poll(&mut self) {
        let texts =
            [&self.host, &self.walk_gain_topic, &self.authority_file, &self.client_id, &self.username, &self.password];
        self.reconfigure(self.enabled.then(|| Config {
            texts: texts.map(GString::clone),
            port: self.port,
            use_tls: self.use_tls,
        }));
        for event in self.client.running.as_ref().map(Client::take_events).unwrap_or_default() {
            self.queue(event);
        }
    }

    /// Acts on an event, and gives its signal, if it has one.
    fn handle(&mut self, event: Event) -> Option<(&'static StringName, Vec<Variant>)> {
        match event {
            Event::Connected => {
                self.is_connected = true;
                return Some((name!("connected"), Vec::new()));
            }
            Event::Disconnected(reason) => {
                self.is_connected = false;
                if self.client.running.is_some() {
                    godot_print!("FreerunMqtt has no connection to {}: {reason}", self.host);
                }
                return Some((name!("disconnected"), vec![reason.to_variant()]));
            }
            Event::Subscribed(filter) => return Some((name!("subscribed"), vec![filter.to_variant()])),
            Event::Message(Message { topic, payload, retained }) => {
                if !retained && self.walk_gain_topic == topic.as_str() {
                    self.set_walk_gain(&payload);
                }
                let arguments = vslice![topic, PackedByteArray::from(payload), retained].to_vec();
                return Some((name!("message_received"), arguments));
            }
            Event::SubscriptionRefused(filter) => self.warn(format!("the broker refused a subscription to {filter}")),
            Event::Dropped(_) => self.warn("messages came faster than frames, and the oldest were dropped".into()),
        }
        None
    }

    fn set_walk_gain(&mut self, payload: &[u8]) {
        let Some(tree) = self.base().get_tree_or_null() else { return };
        if let Err(refusal) = Change::walk_gain(payload).and_then(|change| FreerunRemote::request(change, &tree)) {
            self.warn(format!("a walk gain was ignored: {refusal}"));
        }
    }

    fn warn(&mut self, warning: String) {
        if warning != self.last_warning {
            godot_warn!("FreerunMqtt \"{}\": {warning}.", self.base().get_name());
            self.last_warning = warning;
        }
    }

    fn refuse(&self, what: &str, why: impl std::fmt::Display) -> bool {
        refuse(&self.base(), what, why);
        false
    }
}

impl Emitter for FreerunMqtt {
    type Event = Event;

    fn event_queue(&mut self) -> &mut EventQueue<Event> {
        &mut self.events
    }

    fn emit(mut this: Gd<Self>, event: Event) {
        let signal = this.bind_mut().handle(event);
        if let Some((signal, arguments)) = signal {
            emit_signal(this, signal, &arguments);
        }
    }
}
