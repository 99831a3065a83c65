"""What each paper states. Only facts and figures are taken from them."""

from xpc.reproduction.papers import dipc, fastcalls, skybridge, xpc

PAPERS = {module.PAPER.name: module.PAPER for module in (xpc, dipc, skybridge, fastcalls)}
