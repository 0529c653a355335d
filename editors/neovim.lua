-- puzzlec for Neovim 0.7 or later. Save it as ~/.config/nvim/plugin/puzzlec.lua.
local client

vim.api.nvim_create_autocmd({ "BufRead", "BufNewFile" }, {
  pattern = "*.pz",
  callback = function(event)
    vim.bo[event.buf].filetype = "puzzlec"
    vim.bo[event.buf].commentstring = "// %s"
    vim.bo[event.buf].omnifunc = "v:lua.vim.lsp.omnifunc"
    client = client or (vim.lsp.start or vim.lsp.start_client)({ name = "puzzlec", cmd = { "puzzlec", "lsp" } })
    vim.lsp.buf_attach_client(event.buf, client)

    -- Each level's cost is an inlay hint from 0.10 on, and a code lens before.
    if vim.lsp.inlay_hint then
      vim.lsp.inlay_hint.enable(true, { bufnr = event.buf })
    else
      vim.api.nvim_create_autocmd({ "CursorHold", "InsertLeave" }, {
        buffer = event.buf,
        callback = function() vim.lsp.codelens.refresh() end,
      })
    end
  end,
})
