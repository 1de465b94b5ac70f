"""The Python front: the only place, with `cli`, that joins the layers."""
