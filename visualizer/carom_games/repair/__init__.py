"""Write a patch for a game's collision faults, and prove it with test shots and play.

Cures are chosen in no language. A runtime's `Editor` spells them, and the runtime runs the result
from an overlay in memory.

1. `tracing` and `contacts` trace plain hits. A contact is the code for one kind of hit: it begins
   at the first branch that free flight does not take.
2. `places`, `terms` and `vectors` find how a line can write each edge, normal and velocity. The
   cures for slants and clinging use only `vectors`, and need no contact.
3. `search` changes one choice of a recipe at a time, while fewer shots fail. Its limits are counts,
   never times, so every machine finds the same patch.
4. `trials` and `effects` fire the same shots at old and new code, and compare the whole state.
5. `proof` confirms. What refutes a cure joins what the next round chooses on.

Every cure is made from the original source, so each can be taken alone.
"""
