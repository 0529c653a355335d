-- Edits a puzzle in a real Neovim, set up by editors/neovim.lua. `tests/neovim/run` starts it.

local function expect(what, found, wanted)
  assert(vim.deep_equal(found, wanted), what .. ": found " .. vim.inspect(found) .. ", not " .. vim.inspect(wanted))
end

local function wait_for(what, condition)
  assert(vim.wait(60000, condition, 20), "never saw " .. what)
end

local function server()
  return (vim.lsp.get_clients or vim.lsp.get_active_clients)()[1]
end

--- Asks about the place where `text` first stands.
local function ask(method, text, more)
  vim.fn.cursor(1, 1)
  assert(vim.fn.search(text, "c") > 0, text .. " is not in the buffer")
  local params = vim.tbl_extend("force", vim.lsp.util.make_position_params(0, "utf-16"), more or {})
  local _, reply = next(assert(vim.lsp.buf_request_sync(0, "textDocument/" .. method, params, 60000)))
  return reply.result
end

local function costs()
  if vim.lsp.inlay_hint then
    return vim.tbl_map(function(hint) return hint.inlay_hint.label end, vim.lsp.inlay_hint.get({ bufnr = 0 }))
  end
  return vim.tbl_map(function(lens) return lens.command.title end, ask("codeLens", "level"))
end

local function session()
  vim.fn.writefile({ "// Two cells at once.", "rule hop(p, d) { walk(p, 2 * d) }" }, "règles.pz")
  vim.fn.writefile({
    'use "règles.pz"',
    'tile   floor "."',
    'tile exit "G"',
    'piece hero "@"',
    'move go(d in dirs) { label = "🧩{d}"; hop(hreo, d) }',
    "goal hero on exit",
    'level """',
    "  @...G",
    '  """',
  }, "maze.pz")
  vim.cmd("edit maze.pz")

  wait_for("a diagnostic", function() return #vim.diagnostic.get(0) > 0 end)
  local slip = vim.diagnostic.get(0)[1]
  expect("the message", slip.message, "unknown name `hreo`\ndid you mean `hero`?")
  expect("the marked text", vim.fn.getline(slip.lnum + 1):sub(slip.col + 1, slip.end_col), "hreo")

  local labels = vim.tbl_map(function(item) return item.label end, ask("completion", "reo"))
  expect("an offer of hero", vim.tbl_contains(labels, "hero"), true)
  expect("the hover", ask("hover", "hop").contents.value, "rule hop(p, d)\n\nTwo cells at once.")
  expect("the definition", vim.fn.fnamemodify(vim.uri_to_fname(ask("definition", "hop").uri), ":t"), "règles.pz")

  vim.cmd("%s/hreo/hero/")
  wait_for("the diagnostic go", function() return #vim.diagnostic.get(0) == 0 end)
  wait_for("the level's cost", function() return vim.deep_equal(costs(), { "shortest: 2" }) end)

  local edits = ask("formatting", "tile", { options = { tabSize = 2, insertSpaces = true } })
  vim.lsp.util.apply_text_edits(edits, vim.api.nvim_get_current_buf(), server().offset_encoding)
  expect("the formatted line", vim.fn.getline(2), 'tile floor "."')
  expect("the number of lines", vim.fn.line("$"), 9)
end

local passed, failure = pcall(session)
io.stdout:write(passed and "neovim: ok\n" or "neovim: " .. tostring(failure) .. "\n")
vim.cmd(passed and "quitall!" or "cquit")
