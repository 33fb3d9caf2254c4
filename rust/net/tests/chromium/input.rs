//! Fingers, the mouse and the keys, sent through the browser's own input handling.

use anyhow::{Result, ensure};
use serde_json::json;

use crate::browser::Browser;

type Point = (f64, f64);

impl Browser {
    /// Scrolls to an element, and gives the point this share of the way across it.
    pub fn point_on(&mut self, selector: &str, across: f64) -> Result<Point> {
        self.get(&format!("$({selector:?}).scrollIntoView({{block: 'center'}})"))?;
        self.settle()?;
        let area = self.get(&format!("$({selector:?}).getBoundingClientRect().toJSON()"))?;
        let [x, y, width, height] = ["x", "y", "width", "height"].map(|key| area[key].as_f64().unwrap_or_default());
        ensure!(width > 0.0, "{selector} is not shown");
        Ok((x + width * across, y + height / 2.0))
    }

    /// Waits until a frame has been drawn with no scrolling.
    pub fn settle(&mut self) -> Result<()> {
        let frame = "new Promise((done) => requestAnimationFrame(() => requestAnimationFrame(done)))";
        while self.get(&format!("((before) => {frame}.then(() => scrollY != before))(scrollY)"))? == true {}
        Ok(())
    }

    fn touch(&mut self, kind: &str, point: Option<Point>) -> Result<()> {
        let points: Vec<_> = point.iter().map(|(x, y)| json!({"x": x, "y": y})).collect();
        self.call("Input.dispatchTouchEvent", json!({"type": kind, "touchPoints": points})).map(drop)
    }

    pub fn tap_at(&mut self, point: Point) -> Result<()> {
        self.touch("touchStart", Some(point))?;
        self.touch("touchEnd", None)
    }

    pub fn tap(&mut self, selector: &str) -> Result<()> {
        self.tap_times(selector, 1)
    }

    pub fn tap_times(&mut self, selector: &str, count: usize) -> Result<()> {
        let point = self.point_on(selector, 0.5)?;
        (0..count).try_for_each(|_| self.tap_at(point))?;
        self.settle()
    }

    /// A finger that wobbles a little on its way, and rests before it lifts.
    pub fn swipe(&mut self, (x, y): Point, (right, down): Point) -> Result<()> {
        self.touch("touchStart", Some((x, y)))?;
        for step in 1..=8 {
            let (share, wobble) = (f64::from(step) / 8.0, f64::from(step % 3 - 1) * 1.5);
            self.touch("touchMove", Some((x + right * share + wobble, y + down * share - wobble)))?;
        }
        self.get("new Promise((done) => setTimeout(done, 100))")?;
        self.touch("touchEnd", None)?;
        self.settle()
    }

    pub fn click(&mut self, (x, y): Point) -> Result<()> {
        for kind in ["mousePressed", "mouseReleased"] {
            let event = json!({"type": kind, "x": x, "y": y, "button": "left", "clickCount": 1});
            self.call("Input.dispatchMouseEvent", event)?;
        }
        Ok(())
    }

    pub fn roll_wheel(&mut self, (x, y): Point, down: f64) -> Result<()> {
        let event = json!({"type": "mouseWheel", "x": x, "y": y, "deltaX": 0, "deltaY": down});
        self.call("Input.dispatchMouseEvent", event)?;
        self.settle()
    }

    /// `code` is the key's Windows number, from which the browser chooses what it does by default.
    pub fn press(&mut self, key: &str, code: u32) -> Result<()> {
        for kind in ["rawKeyDown", "keyUp"] {
            self.call("Input.dispatchKeyEvent", json!({"type": kind, "key": key, "windowsVirtualKeyCode": code}))?;
        }
        Ok(())
    }

    /// Replaces the text in a box, and stays in it.
    pub fn start_typing(&mut self, selector: &str, text: &str) -> Result<()> {
        self.get(&format!("($({selector:?}).focus(), $({selector:?}).select())"))?;
        self.call("Input.insertText", json!({"text": text})).map(drop)
    }

    /// Replaces the text in a box, and leaves it.
    pub fn type_into(&mut self, selector: &str, text: &str) -> Result<()> {
        self.start_typing(selector, text)?;
        self.get(&format!("$({selector:?}).blur()")).map(drop)
    }
}
