// Finds the port with the highest claim on one bank, by a tournament. The lowest wins a tie.
module weft_arbiter #(
    parameter int PORTS = 1,
    parameter int INDEX = 1   // the bits of a port's number
) (
    input  logic [        7:0] bank,
    input  logic [PORTS*16-1:0] claims,
    input  logic [ PORTS*8-1:0] banks,   // the one that each port wants
    output logic               claimed,
    output logic [  INDEX-1:0] winner
);
  // Node n has the children 2n + 1 and 2n + 2, and the ports are the leaves.
  (* mem2reg *) logic [15+INDEX:0] nodes[2*PORTS-1];

  always_comb begin
    for (int p = 0; p < PORTS; p++) begin
      nodes[PORTS-1+p] = {banks[p*8+:8] == bank ? claims[p*16+:16] : 16'd0, ~INDEX'(p)};
    end
    for (int n = PORTS - 2; n >= 0; n--) begin
      nodes[n] = nodes[2*n+1] > nodes[2*n+2] ? nodes[2*n+1] : nodes[2*n+2];
    end
    claimed = nodes[0][INDEX+:16] != 16'd0;
    winner  = ~nodes[0][INDEX-1:0];
  end
endmodule
