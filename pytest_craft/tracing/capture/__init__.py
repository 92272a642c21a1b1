"""The runner's side of tracing: watching a model run, and lowering each call to catalogue operators.

`pt`, `tf`, `pd` and `ms` report a framework's calls to a `Recorder`. The rest knows no framework.
"""
