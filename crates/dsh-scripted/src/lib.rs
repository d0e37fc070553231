#![doc = include_str!("../README.md")]

mod http;
mod request;
mod routes;
mod script;
mod wire;

use std::collections::HashSet;
use std::io;
use std::net::{Ipv4Addr, SocketAddr, TcpListener, TcpStream};
use std::sync::{Arc, Condvar, Mutex, MutexGuard};
use std::thread;
use std::time::Duration;

use serde_json::Value;

pub use self::request::Request;
pub use self::routes::{DUMMY_KEY, KEY_VARIABLE, PROVIDER, save_routes};
use self::script::{Script, Step};
use self::wire::Api;

const PATIENCE: Duration = Duration::from_secs(180);

/// Serves the Anthropic Messages, OpenAI Chat Completions and OpenAI Responses APIs, streamed.
///
/// A script maps a model id (`*` for any other) to a list of steps. A request gets the step whose
/// index is the number of replies it already carries, so agents that run at once share no state.
/// Past the end the last step repeats. A request that offers no tools, such as one for a title,
/// gets `ok` unless the script has an entry `MODEL:plain`.
///
/// | Field of a step | Meaning |
/// |---|---|
/// | `text` | The reply |
/// | `tool`, `input` | One tool call. In the Responses API a string `input` makes it free-form |
/// | `tools` | Several calls, each `{tool, input}` |
/// | `delay` | Seconds before the first byte |
/// | `decode` | Seconds between the answer and the events that end it |
/// | `hold` | A name: no answer until [`release`](Self::release) is called with it |
/// | `usage` | `{input, output, cached}`; by default 100, 20 and 0 |
/// | `truncated` | `true` ends the reply as cut off by the token limit |
/// | `status`, `error`, `error_fields` | An HTTP error, its message and further fields |
/// | `headers` | Further response headers |
///
/// In place of steps an entry may list branches, `{when, times, steps}`, and the first that fits
/// answers. `when` is text that the system prompt, a user message or a tool result must contain;
/// steps are then counted from the first message that does. `times` limits how many requests
/// the branch serves.
#[derive(Debug)]
pub struct ScriptedModel {
    address: SocketAddr,
    url: String,
    shared: Arc<Shared>,
}

#[derive(Debug)]
struct Shared {
    state: Mutex<State>,
    changed: Condvar,
}

#[derive(Debug, Default)]
struct State {
    script: Script,
    requests: Vec<Request>,
    released: HashSet<String>,
    stopped: bool,
}

impl ScriptedModel {
    /// Starts serving on a free port, until dropped. Panics where [`start_on`](Self::start_on) fails.
    pub fn start(script: Value) -> Self {
        Self::start_on(0, script).expect("a scripted model")
    }

    /// Starts serving on that port (0 for a free one), until dropped. Fails on a malformed script.
    pub fn start_on(port: u16, script: Value) -> io::Result<Self> {
        let state = Mutex::new(State {
            script: Script::parse(script)?,
            ..State::default()
        });
        let shared = Arc::new(Shared {
            state,
            changed: Condvar::new(),
        });
        let listener = TcpListener::bind((Ipv4Addr::LOCALHOST, port))?;
        let address = listener.local_addr()?;
        let server = Arc::clone(&shared);
        thread::spawn(move || {
            for stream in listener
                .incoming()
                .flatten()
                .take_while(|_| !server.lock().stopped)
            {
                let server = Arc::clone(&server);
                // A client that hangs up, as a cancelled agent does, is no fault.
                thread::spawn(move || server.answer(&stream).ok());
            }
        });
        Ok(Self {
            address,
            url: format!("http://{address}"),
            shared,
        })
    }

    /// The base URL, without `/v1`.
    pub fn url(&self) -> &str {
        &self.url
    }

    /// The model ids that the script names, in its order.
    pub fn models(&self) -> Vec<String> {
        self.shared.lock().script.models()
    }

    /// Replaces the script. Panics on a malformed one.
    pub fn set_script(&self, script: Value) {
        self.shared.lock().script = Script::parse(script).expect("a well-formed script");
    }

    /// Lets the steps with that `hold` answer, now and later.
    pub fn release(&self, name: &str) {
        self.shared.lock().released.insert(name.to_owned());
        self.shared.changed.notify_all();
    }

    /// Every request so far, in order of arrival.
    pub fn requests(&self) -> Vec<Request> {
        self.shared.lock().requests.clone()
    }

    /// The requests so far for one model.
    pub fn requests_for(&self, model: &str) -> Vec<Request> {
        self.shared
            .lock()
            .requests
            .iter()
            .filter(|request| request.model() == model)
            .cloned()
            .collect()
    }

    /// Blocks until a request that fits has arrived, and returns the first such.
    ///
    /// Panics after three minutes.
    pub fn wait_for(&self, fits: impl Fn(&Request) -> bool) -> Request {
        let is_awaited = |state: &mut State| !state.requests.iter().any(&fits);
        let (state, _) = self
            .shared
            .changed
            .wait_timeout_while(self.shared.lock(), PATIENCE, is_awaited)
            .expect(UNPOISONED);
        let found = state.requests.iter().find(|request| fits(request)).cloned();
        drop(state);
        found.expect("a model request that fits")
    }

    /// Blocks, without a time limit, until the request of that index has arrived.
    pub fn nth_request(&self, index: usize) -> Request {
        let state = self
            .shared
            .changed
            .wait_while(self.shared.lock(), |state| state.requests.len() <= index);
        state.expect(UNPOISONED).requests[index].clone()
    }
}

impl Drop for ScriptedModel {
    fn drop(&mut self) {
        if let Ok(mut state) = self.shared.state.lock() {
            state.stopped = true;
        }
        self.shared.changed.notify_all();
        // Wakes the listener, so that it sees the flag.
        TcpStream::connect(self.address).ok();
    }
}

const UNPOISONED: &str = "no thread panicked with the model's state";

impl Shared {
    fn lock(&self) -> MutexGuard<'_, State> {
        self.state.lock().expect(UNPOISONED)
    }

    fn answer(&self, stream: &TcpStream) -> io::Result<()> {
        let request = http::read(stream)?;
        let Some(api) = Api::at(&request.path) else {
            let step = Step::not_found(format!("no such path: {}", request.path));
            return http::write(stream, 404, &step, &wire::error(404, &step));
        };
        let model = request.model().to_owned();
        let step = self.record(request);
        self.pause(&step);
        match step.status {
            Some(status) => http::write(stream, status, &step, &wire::error(status, &step)),
            None => http::write(stream, 200, &step, &api.stream(&model, &step)),
        }
    }

    fn record(&self, request: Request) -> Step {
        let mut state = self.lock();
        let step = state.script.step_for(&request);
        state.requests.push(request);
        self.changed.notify_all();
        step
    }

    fn pause(&self, step: &Step) {
        let held = |state: &mut State| {
            !state.stopped
                && step
                    .hold
                    .as_ref()
                    .is_some_and(|name| !state.released.contains(name))
        };
        let state = self
            .changed
            .wait_while(self.lock(), held)
            .expect(UNPOISONED);
        let delay = Duration::from_secs_f64(step.delay);
        drop(
            self.changed
                .wait_timeout_while(state, delay, |state| !state.stopped),
        );
    }
}
