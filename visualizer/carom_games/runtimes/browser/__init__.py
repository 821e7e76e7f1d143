"""Run a JavaScript or TypeScript game in a browser that Carom starts.

Carom speaks the DevTools protocol over a pair of pipes. The page's requests come through those too,
so there is no server. All unattended runs share one browser, which can look up no host. Each gets a
context and a process of its own.

- `syntax` reads a script as variables and statements. `items.forEach(f)` counts as a loop.
- `probes` inserts calls of the agent, `$c`. A direct `eval` there reads what that line can.
- `agent` runs before the page's scripts. Its modules are joined, so none may assign an export
  again. It owns the event loop, and real time passes only for loads.
- A reload is put off to the frame's end. In an experiment the game then stands still, and can be
  rewound. By hand, the next page takes the run over.
- Stored runs hold the keys in `agent/tape.js`, so none may change its meaning.
"""
