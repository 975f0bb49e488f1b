// The peer: an ordinary Colyseus room that checks a move, answers at once, and shares positions through its state.
// It is spared what Mazerace does besides: fog over rivals, standings, replays, records and limits.

import { Room, Server } from "@colyseus/core";
import { MapSchema, schema } from "@colyseus/schema";
import { WebSocketTransport } from "@colyseus/ws-transport";

const DOWN = [-1, 1, 0, 0];
const RIGHT = [0, 0, 1, -1];

const Racer = schema({ square: "uint16" });
const State = schema({ racers: { map: Racer } });

class Race extends Room {
  onCreate({ rows, cols, walls, start, reach, interval, allowance, racers, atOnce }) {
    Object.assign(this, { rows, cols, start, reach, interval, allowance, atOnce });
    this.walls = Uint8Array.from(walls, Number);
    this.maxClients = racers;
    this.state = new State({ racers: new MapSchema() });
    this.onMessage("move", (client, message) => this.move(client, message));
  }

  onJoin(client) {
    const racer = new Racer({ square: this.start });
    this.state.racers.set(client.sessionId, racer);
    client.userData = { racer, known: new Uint8Array(this.walls.length), steps: 0, due: 0 };
    client.send("moved", this.answer(client.userData, 0));
  }

  onLeave(client) {
    this.state.racers.delete(client.sessionId);
  }

  move(client, message) {
    if (!Array.isArray(message)) return client.leave();
    const [number, direction] = message;
    if (!Number.isInteger(number) || !Number.isInteger(direction) || direction < 0 || direction > 3) {
      return client.leave();
    }
    const runner = client.userData;
    const now = performance.now();
    if (now >= runner.due - this.allowance) {
      runner.due = Math.max(now, runner.due) + this.interval;
      const row = Math.floor(runner.racer.square / this.cols) + DOWN[direction];
      const col = (runner.racer.square % this.cols) + RIGHT[direction];
      if (row >= 0 && row < this.rows && col >= 0 && col < this.cols && !this.walls[row * this.cols + col]) {
        runner.racer.square = row * this.cols + col;
        runner.steps += 1;
      }
    }
    client.send("moved", this.answer(runner, number));
    if (this.atOnce) this.broadcastPatch();
  }

  answer({ racer, known, steps }, number) {
    const { rows, cols, reach } = this;
    const here = racer.square;
    const row = Math.floor(here / cols);
    const col = here % cols;
    const floors = [];
    const walls = [];
    for (let down = Math.max(row - reach, 0); down <= Math.min(row + reach, rows - 1); down++) {
      for (let right = Math.max(col - reach, 0); right <= Math.min(col + reach, cols - 1); right++) {
        const square = down * cols + right;
        if (!known[square]) {
          known[square] = 1;
          (this.walls[square] ? walls : floors).push(square);
        }
      }
    }
    return [number, here, steps, floors, walls];
  }
}

const transport = new WebSocketTransport();
const server = new Server({ transport, greet: false });
server.define("race", Race);
await server.listen(0, "127.0.0.1");
console.log(`Listening on ws://127.0.0.1:${transport.server.address().port}`);
