import threading
from contextlib import contextmanager

from polysolve.web.server import listen, server_for


@contextmanager
def serving(room):
    """Serve a room on a free port of the loopback address, and yield the page's address."""
    server = server_for(room)
    with listen(0) as listener:
        thread = threading.Thread(target=server.run, args=[[listener]])
        thread.start()
        try:
            yield f"http://127.0.0.1:{listener.getsockname()[1]}/"
        finally:
            server.should_exit = True
            thread.join()
