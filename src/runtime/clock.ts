/** The calendar as Python sees it. Pyodide's own has the zone of the browser, and no way to change it. */
export interface Clock {
  /** Without an offset, the zone is the host's again. */
  setZone(minutesEast?: number): void;
  setSecondsAhead(seconds: number): void;
  /** How often local time has been asked for. */
  zoneReads(): number;
}

const FIELDS = ["FullYear", "Month", "Date", "Day", "Hours", "Minutes", "Seconds"] as const;
const MINUTE_MS = 60_000;

const HostDate = Date;

/** The true time, whatever Python is told. */
export const hostNow = HostDate.now;

/** Replaces `Date`, from which Emscripten takes the time and the zone. */
export function installClock(): Clock {
  let east: number | undefined;
  let aheadMs = 0;
  let reads = 0;

  class SandboxDate extends HostDate {
    constructor(...parts: number[]) {
      super(...(parts as [number]));
      if (parts.length > 1 && east !== undefined)
        this.setTime(HostDate.UTC(...(parts as [number, number])) - east * MINUTE_MS);
    }

    static override now(): number {
      return hostNow() + aheadMs;
    }

    override getTimezoneOffset(): number {
      reads++;
      return east === undefined ? super.getTimezoneOffset() : -east;
    }
  }
  for (const field of FIELDS) {
    SandboxDate.prototype[`get${field}`] = function (this: Date): number {
      return east === undefined
        ? HostDate.prototype[`get${field}`].call(this)
        : new HostDate(this.getTime() + east * MINUTE_MS)[`getUTC${field}`]();
    };
  }
  globalThis.Date = SandboxDate as DateConstructor;

  return {
    setZone(minutesEast) {
      east = minutesEast;
    },
    setSecondsAhead(seconds) {
      aheadMs = seconds * 1000;
    },
    zoneReads: () => reads,
  };
}
