// One event stream for all of a browser's tabs.
//
// A browser opens at most six connections to a server, so a stream for each tab would soon leave
// none for edits. The tab that was shown last holds the stream, since a hidden one may be put to
// sleep, and passes every event on. A new stream starts with the whole state.

const NAME = "dicetower-events";
const EVENTS = ["overview", "handhelds", "screen", "smart", "broken"];
const RECONNECT_MS = 1000;

/** Calls handlers[name](data) for each of the server's events, and handlers.lost() on a break. */
export function listen(handlers) {
  const channel = new BroadcastChannel(NAME);
  const handle = ([name, data]) => handlers[name](data);
  channel.onmessage = ({ data }) => handle(data);
  const share = (...event) => {
    channel.postMessage(event);
    handle(event);
  };
  if (!navigator.locks) {
    openStream(share);
    return;
  }

  let close = null;
  let waiting = null;
  const lead = (options) => {
    let held = false;
    const hold = () => {
      held = true;
      close = openStream(share);
      return new Promise(() => {});
    };
    navigator.locks.request(NAME, options, hold).catch(() => {
      if (!held) return;
      // Another tab took over. Wait in line, for when that one closes.
      close();
      close = null;
      waiting = new AbortController();
      lead({ signal: waiting.signal });
    });
  };
  lead({ steal: true });
  document.addEventListener("visibilitychange", () => {
    if (document.hidden || close || !waiting) return;
    waiting.abort();
    waiting = null;
    lead({ steal: true });
  });
}

/** Returns a function that closes the stream. */
function openStream(share) {
  let source;
  let timer;
  const connect = () => {
    source = new EventSource("/page/events");
    for (const name of EVENTS) {
      source.addEventListener(name, ({ data }) => share(name, JSON.parse(data)));
    }
    source.onerror = () => {
      // Browsers try again after most errors by themselves, but not after all.
      if (source.readyState === EventSource.CLOSED) timer = setTimeout(connect, RECONNECT_MS);
      share("lost");
    };
  };
  connect();
  return () => {
    clearTimeout(timer);
    source.close();
  };
}
