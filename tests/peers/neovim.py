#!/usr/bin/env python3
"""Tries the language server from a headless Neovim, set up as docs/editors.md says.

Usage: tests/peers/neovim.py, with `patternc` and `nvim` on the PATH.
"""

import json
import os
import subprocess
import sys
import tempfile
from pathlib import Path

RULES = """include "arith.pdl"
/* 😀 */ def Wrong : Pat<(arith.muly $x, 1), $x>;
      def Right : Pat<(arith.addi $x, 0), $x>;
"""

SESSION = """
vim.cmd("edit my.pdl")
vim.wait(20000, function() return #vim.diagnostic.get(0) > 0 end)
local function ask(method, more)
  local params = { textDocument = { uri = vim.uri_from_bufnr(0) }, position = { line = 2, character = 30 } }
  local answers = vim.lsp.buf_request_sync(0, "textDocument/" .. method, vim.tbl_extend("force", params, more), 20000)
  return select(2, next(answers)).result
end
local buffer = vim.api.nvim_get_current_buf()
local fault = vim.diagnostic.get(0)[1]
local seen = {
  marked = vim.fn.getline(fault.lnum + 1):sub(fault.col + 1, fault.end_col),
  hover = ask("hover", {}).contents.value:find("operand `rhs`") ~= nil,
  file = vim.fn.fnamemodify(vim.uri_to_fname(ask("definition", {}).uri), ":t"),
}
vim.lsp.util.apply_text_edits(ask("formatting", { options = { tabSize = 2, insertSpaces = true } }), buffer, "utf-16")
seen.formatted = vim.fn.getline(3)
io.stdout:write(vim.json.encode(seen))
"""

EXPECTED = {
    "marked": "arith.muly",
    "hover": True,
    "file": "arith.pdl",
    "formatted": "def Right : Pat<(arith.addi $x, 0), $x>;",
}


def main() -> int:
    manual = (Path(__file__).resolve().parents[2] / "docs/editors.md").read_text()
    with tempfile.TemporaryDirectory(suffix=" my rules") as scratch:
        folder = Path(scratch)
        (folder / "init.lua").write_text(manual.split("```lua\n")[1].split("```")[0])
        (folder / "session.lua").write_text(SESSION)
        (folder / "my.pdl").write_text(RULES)
        homes = {f"XDG_{kind}_HOME": scratch for kind in ("CACHE", "CONFIG", "DATA", "STATE")}
        command = ["nvim", "--headless", "-u", "init.lua", "-c", "luafile session.lua", "-c", "qall!"]
        done = subprocess.run(
            command, cwd=folder, env=os.environ | homes, capture_output=True, text=True, timeout=120, check=True
        )
    if not done.stdout or json.loads(done.stdout) != EXPECTED:
        print(f"expected {EXPECTED}\ngot {done.stdout}\n{done.stderr}", file=sys.stderr)
        return 1
    print("Neovim shows diagnostics, hovers, jumps and formats")
    return 0


if __name__ == "__main__":
    sys.exit(main())
