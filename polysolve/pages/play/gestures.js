// One gesture makes one move. The second half of a double click, a double tap or a held key would
// land on whatever the first half has brought up, so it is stopped here, before anything sees it.

const ECHO_TIME = 400; // milliseconds
const ECHO_REACH = 24; // pixels
const REPEATABLE = "[data-repeats], input, select, label";
const DECIDING_KEY = /^(Enter| |Backspace|u|[1-9])$/i;

export function stopEchoes() {
  let last = { timeStamp: -Infinity };
  let pressWasEcho = false;

  function follows(event, isAlike) {
    const isEcho = event.repeat || (event.timeStamp - last.timeStamp < ECHO_TIME && isAlike(last));
    if (!isEcho) last = event; // or someone who goes on tapping would never be heard
    return isEcho && !event.target.closest(REPEATABLE);
  }

  function stop(event) {
    event.stopPropagation();
    event.preventDefault();
  }

  function onPress(event) {
    const isNear = ({ clientX, clientY }) => Math.hypot(event.clientX - clientX, event.clientY - clientY) < ECHO_REACH;
    pressWasEcho = follows(event, isNear);
    if (pressWasEcho) stop(event);
  }

  function onKey(event) {
    if (follows(event, ({ key }) => key === event.key) && DECIDING_KEY.test(event.key)) stop(event);
  }

  addEventListener("pointerdown", onPress, true);
  addEventListener("click", (event) => event.detail && pressWasEcho && stop(event), true); // a key's has no detail
  addEventListener("keydown", onKey, true);
}
