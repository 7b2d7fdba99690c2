// The players' event stream. Each view is the whole state, so connecting again is catching up.

const RETRY_MS = 1500;
const SILENCE_MS = 7000; // The server speaks every two seconds.
const NOT_FOUND = 404;

/** Calls show(view) on each change, and fail(cause) with lost, broken, full or expired. */
export function watch(show, fail) {
  const page = location.pathname;
  let source = null;
  let timer;

  function close() {
    clearTimeout(timer);
    source?.close();
    source = null;
  }

  function retry(cause) {
    close();
    fail(cause);
    timer = setTimeout(connect, RETRY_MS);
  }

  function heard() {
    clearTimeout(timer);
    timer = setTimeout(() => retry("lost"), SILENCE_MS);
  }

  /** Asks why the stream was refused, which the stream itself does not say. */
  async function refused(stream) {
    const answer = await fetch(page).catch(() => null);
    if (stream === source) retry(answer?.status === NOT_FOUND ? "expired" : "lost");
  }

  function connect() {
    close();
    const stream = new EventSource(`${page}/events`);
    source = stream;
    stream.addEventListener("view", ({ data }) => {
      heard();
      show(JSON.parse(data));
    });
    stream.addEventListener("beat", heard);
    for (const cause of ["broken", "full"]) stream.addEventListener(cause, () => retry(cause));
    stream.onerror = () =>
      stream.readyState === EventSource.CLOSED ? refused(stream) : retry("lost");
    heard();
  }

  // A phone in a pocket gives up its place, and a tab behind others one of the browser's six.
  document.addEventListener("visibilitychange", () => (document.hidden ? close() : connect()));
  connect();
}
