class_name Controls
## Names the player's buttons, as they are bound now on the controllers that they hold.


static func is_headset() -> bool:
	return XRServer.get_tracker("head") != null


## Calls `rewrite` whenever those names may have changed.
static func watch(settings: FreerunSettings, rewrite: Callable) -> void:
	settings.changed.connect(rewrite)
	XRServer.tracker_added.connect(rewrite.unbind(2))
	for hand: StringName in [&"left_hand", &"right_hand"]:
		var tracker := XRServer.get_tracker(hand) as XRPositionalTracker
		if tracker:
			tracker.profile_changed.connect(rewrite.unbind(1))


static func inputs(settings: FreerunSettings, action: String) -> PackedStringArray:
	return settings.get_binding("headset" if is_headset() else "keyboard", action)


static func input_name(settings: FreerunSettings, input: String) -> String:
	return settings.get_input_label("headset" if is_headset() else "keyboard", input)


## A controller's input without its side, for a label that is already beside that hand.
static func short_name(settings: FreerunSettings, input: String) -> String:
	var short := input_name(settings, input).trim_prefix("Left ").trim_prefix("Right ")
	return short.left(1).to_upper() + short.substr(1)


## Replaces each `{action}` in `text` with the name of its button, and `{move}` with the stick's.
static func fill_in(settings: FreerunSettings, text: String) -> String:
	var stick := "right/primary" if settings.swap_sticks else "left/primary"
	text = text.replace("{move}", input_name(settings, stick).to_lower())
	for found: RegExMatch in RegEx.create_from_string(r"\{(\w+)\}").search_all(text):
		var bound := inputs(settings, found.get_string(1))
		var button := input_name(settings, bound[0]) if bound else "(unbound)"
		text = text.replace(found.get_string(), button)
	return text
