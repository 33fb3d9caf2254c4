//! What the page shows when it is refused or cut off.

use std::net::{Ipv4Addr, TcpStream};

use anyhow::Result;
use freerun_harness::wait;
use freerun_net::operator::{Limits, Server};
use tokio_tungstenite::tungstenite;

use crate::Session;

const PLACE: &str = "[scrollY, [...document.querySelectorAll('details')].map((group) => group.open)]";

impl Session {
    pub fn refusals_name_their_cause(&mut self) -> Result<()> {
        let bare = self.url.split('?').next().unwrap_or_default().to_owned();
        for (query, cause) in [("", "no token"), ("?token=0123", "wrong token")] {
            self.page.open(&format!("{bare}{query}"))?;
            self.page.wait_until(&format!("$('#reason').textContent.includes('{cause}')"));
            let fits = "innerWidth == 360 && parseFloat(getComputedStyle($('#reason')).fontSize) >= 16";
            assert_eq!(self.page.get(fits)?, true);
        }
        self.page.picture("operator-wrong-token.png")?;
        self.page.open(&self.url)?;
        self.page.wait_until("$('#link').textContent == 'Live' && $('#state').textContent == 'grounded'");
        Ok(())
    }

    /// The widths in pixels of the stretches where the speed plot's blue line is broken.
    fn gaps_in_plot(&mut self) -> Result<Vec<usize>> {
        self.page.settle()?;
        let columns = "(({width, height}) => [...Array(width).keys()].map((x) => $('#speed-plot').getContext('2d') \
            .getImageData(x, 0, 1, height).data.some((blue, at, all) => at % 4 == 2 && blue - all[at - 2] > 80) ? '#' : ' ') \
            .join(''))($('#speed-plot'))";
        let columns = self.page.get(columns)?;
        let stretches = columns.as_str().unwrap_or_default().trim().split('#');
        Ok(stretches.map(str::len).filter(|width| *width > 0).collect())
    }

    pub fn an_outage_is_shown_and_loses_nothing(&mut self) -> Result<()> {
        self.page.type_into("#search", " ")?;
        self.page.tap("#tuning summary")?;
        self.page.point_on("#knob-run_speed", 0.5)?;
        let place = self.page.get(PLACE)?;
        assert!(place[0].as_f64() > Some(500.0) && place[1].to_string().contains("true"), "{place}");
        assert_eq!(self.page.text("#stale"), "");

        self.relay.switch_to(None);
        self.page.wait_until("$('#link').textContent == 'Offline' && $('#walk').matches(':disabled')");
        assert!(self.page.text("#stale").starts_with("Stale"));
        assert_eq!(self.page.get("getComputedStyle($('#position')).opacity < 1")?, true);

        // Meanwhile, other pages take every seat.
        let live = format!("ws://{}/live?{}", self.served_at, self.url.split_once('?').unwrap_or_default().1);
        let take_seat = || tungstenite::client(&live, TcpStream::connect(self.served_at).ok()?).ok();
        let others: Vec<_> = (0..Limits::default().pages).map(|_| wait::for_some("a seat", take_seat)).collect();
        self.relay.switch_to(Some(self.served_at));
        self.page.wait_until("$('#notice').textContent.startsWith('Too many pages')");
        self.page.picture("operator-too-many.png")?;
        drop(others);
        self.page.wait_until("$('#link').textContent == 'Live' && $('#notice').hidden && $('#stale').hidden");
        assert_eq!(self.page.get(PLACE)?, place);

        // The page waits a second before it tries again, and a second is 15 pixels.
        self.game.wait(0.3)?;
        self.page.get("scrollTo(0, 0)")?;
        let gaps = self.gaps_in_plot()?;
        self.page.picture("operator-gap.png")?;
        assert!(gaps.last().is_some_and(|width| *width > 10), "{gaps:?}");
        Ok(())
    }

    pub fn a_restarted_game_is_told_from_a_lost_one(&mut self) -> Result<()> {
        let restarted = Server::start((Ipv4Addr::LOCALHOST, 0).into(), Limits::default())?;
        self.relay.switch_to(Some(restarted.address()));
        self.page.wait_until("$('#notice').textContent.includes('wrong token')");
        self.relay.switch_to(None);
        self.page.wait_until("$('#notice').textContent.startsWith('No word')");
        self.page.picture("operator-offline.png")
    }
}
