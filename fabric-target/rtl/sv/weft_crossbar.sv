// Joins the memory ports to the banks. Word w is in bank w mod BANKS.
module weft_crossbar #(
    parameter int PORTS = 1,
    parameter int BANKS = 1
) (
    input  logic                clk,
    input  logic                running,
    input  logic [PORTS*16-1:0] bank_claim,
    input  logic [   PORTS-1:0] bank_write,
    input  logic [PORTS*61-1:0] bank_word,
    input  logic [ PORTS*8-1:0] bank_mask,
    input  logic [PORTS*64-1:0] bank_wdata,
    output logic [   PORTS-1:0] bank_grant,
    output logic [PORTS*64-1:0] bank_rdata,
    output logic [   PORTS-1:0] bank_error,
    output logic [   BANKS-1:0] mem_valid,
    output logic [   BANKS-1:0] mem_write,
    output logic [BANKS*61-1:0] mem_word,
    output logic [ BANKS*8-1:0] mem_mask,
    output logic [BANKS*64-1:0] mem_wdata,
    input  logic [   BANKS-1:0] mem_ready,
    input  logic [BANKS*64-1:0] mem_rdata,
    input  logic [   BANKS-1:0] mem_error
);
  localparam int INDEX = PORTS > 1 ? $clog2(PORTS) : 1;
  localparam int BANK = BANKS > 1 ? $clog2(BANKS) : 1;

  logic [PORTS*8-1:0] banks;
  wire [INDEX-1:0] winners[BANKS];
  wire [60:0] words[PORTS];
  wire [63:0] wdata[PORTS];
  wire [63:0] rdata[BANKS];

  for (genvar p = 0; p < PORTS; p++) begin : g_port
    wire [BANK-1:0] wanted = bank_word[p*61+:BANK] & BANK'(BANKS - 1);
    logic [BANK-1:0] answering;

    always_ff @(posedge clk) answering <= wanted;

    assign banks[p*8+:8] = 8'(wanted);
    assign words[p] = bank_word[p*61+:61];
    assign wdata[p] = bank_wdata[p*64+:64];
    assign bank_grant[p] = mem_valid[wanted] && mem_ready[wanted] && winners[wanted] == INDEX'(p);
    assign bank_rdata[p*64+:64] = rdata[answering];
    assign bank_error[p] = mem_error[answering];
  end

  for (genvar b = 0; b < BANKS; b++) begin : g_bank
    logic claimed;
    logic [INDEX-1:0] winner;

    weft_arbiter #(.PORTS(PORTS), .INDEX(INDEX)) arbiter (
        .bank(8'(b)), .claims(bank_claim), .banks, .claimed, .winner
    );

    assign winners[b] = winner;
    assign rdata[b] = mem_rdata[b*64+:64];
    assign mem_valid[b] = running && claimed;
    assign mem_write[b] = bank_write[winner];
    assign mem_word[b*61+:61] = words[winner];
    assign mem_mask[b*8+:8] = bank_mask[winner*8+:8];
    assign mem_wdata[b*64+:64] = wdata[winner];
  end
endmodule
