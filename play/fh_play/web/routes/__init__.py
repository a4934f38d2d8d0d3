"""The routes under /api. Each does its slow work in a thread, so that a thinking bot holds up no other request."""
