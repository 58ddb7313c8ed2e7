import dgram from "node:dgram";
import net from "node:net";

function refuse(): never {
  throw new Error("The sandbox has no network.");
}

/**
 * Node has a permission for the network only from version 25. In any version, each connection and each
 * server starts in one of these methods: those of `fetch`, `WebSocket`, `http` and `tls` too.
 */
export function denyNetwork(): void {
  const methods: [object, string[]][] = [
    [net.Socket.prototype, ["connect"]],
    [net.Server.prototype, ["listen", "_listen2"]],
    [dgram.Socket.prototype, ["bind", "connect", "send"]],
  ];
  for (const [owner, names] of methods)
    for (const name of names)
      Object.defineProperty(owner, name, { value: refuse, writable: false, configurable: false });
}
