"""The yardstick: a websockets server that sends every message straight back."""

from contextlib import suppress

import uvloop
from websockets.asyncio.server import serve
from websockets.exceptions import ConnectionClosed


async def echo(websocket):
    with suppress(ConnectionClosed):
        async for message in websocket:
            await websocket.send(message)


async def main():
    async with serve(echo, "127.0.0.1", 0, compression=None) as server:
        print(f"Listening on ws://127.0.0.1:{server.sockets[0].getsockname()[1]}", flush=True)
        await server.serve_forever()


if __name__ == "__main__":
    uvloop.run(main())
