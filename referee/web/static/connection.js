// The stream of states from the box, and noticing when it stops.

/** The box beats every second. A box that is asleep or hung leaves the connection open, and silent. */
const SILENT_MS = 4000;
const RETRY_MS = 1000;

export function listen(onState, onLost) {
  const events = new EventSource("/api/events");
  let watchdog;
  function lost() {
    clearTimeout(watchdog);
    events.close();
    onLost();
    setTimeout(() => listen(onState, onLost), RETRY_MS);
  }
  function heard() {
    clearTimeout(watchdog);
    watchdog = setTimeout(lost, SILENT_MS);
  }
  events.addEventListener("beat", heard);
  events.addEventListener("error", lost);
  events.addEventListener("message", (message) => {
    heard();
    onState(JSON.parse(message.data));
  });
  heard();
}
