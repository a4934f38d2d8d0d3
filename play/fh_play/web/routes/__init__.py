"""The routes under /api.

A move takes about a millisecond, and is made on the event loop, where it waits for no other thread's turn. Slow work is
done in a thread, so that it holds up no other request.
"""
