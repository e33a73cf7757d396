// A memory port. Firings that share a grant form a group, and groups ask for their bank in order.
//
// A group keeps its bytes where they lie in a word. Those of an access that straddles two words
// wrap round, so one word of data serves both of its grants.
module weft_port #(
    parameter int QUEUE = 2,
    parameter int MAX_DELAY = 1,
    parameter int MAX_INTERVAL = 1
) (
    input  logic        clk,
    input  logic        reset,
    input  logic        clear,
    input  logic        write_offset,
    input  logic [31:0] config_data,
    input  logic [ 3:0] actor,
    input  logic [ 7:0] index_type,
    input  logic [ 7:0] value_type,
    input  logic [ 5:0] shift,
    input  logic [10:0] delay,          // the latency less one
    input  logic [10:0] interval,
    input  logic [ 3:0] present,
    input  logic [ 3:0] lasting,
    input  logic [63:0] base, index, enable, value,
    output logic [ 3:0] consume,
    output logic [ 1:0] out_valid,
    output logic [63:0] out0_data,      // a load's second output is always 1
    input  logic [ 1:0] out_ready,
    output logic        busy,
    output logic        waiting,        // a firing of an earlier cycle still needs a bank
    output logic [ 2:0] trap,
    output logic [15:0] bank_claim,     // the priority of the request, or 0 for none
    output logic        bank_write,
    output logic [60:0] bank_word,
    output logic [ 7:0] bank_mask,
    output logic [63:0] bank_wdata,
    input  logic        bank_grant,
    input  logic [63:0] bank_rdata,     // in the cycle after a grant
    input  logic        bank_error
);
  localparam int SLOT = $clog2(QUEUE);
  localparam logic [15:0] RIGHT_OF_WAY = 16'd64;

  function automatic logic [63:0] rotate_left(input logic [63:0] word, input logic [2:0] bytes);
    rotate_left = word << {bytes, 3'd0} | word >> {3'd0 - bytes, 3'd0};
  endfunction

  function automatic logic [63:0] overlay(input logic [63:0] under, input logic [63:0] over,
                                          input logic [7:0] bytes);
    logic [63:0] bits;
    bits = {{8{bytes[7]}}, {8{bytes[6]}}, {8{bytes[5]}}, {8{bytes[4]}},
            {8{bytes[3]}}, {8{bytes[2]}}, {8{bytes[1]}}, {8{bytes[0]}}};
    overlay = under & ~bits | over & bits;
  endfunction

  logic [31:0] offset;
  logic spent, rested;

  // The firings under way, and how many have reached each stage.
  logic [SLOT-1:0] firing_group[2**SLOT];
  logic [2:0] firing_byte[2**SLOT];
  logic firing_enabled[2**SLOT];
  logic [SLOT:0] fired, served, ripe, gone;

  // Their groups. A mask covers two words, and an end is the count of firings up to its last.
  logic [60:0] group_word[2**SLOT];
  logic [15:0] group_mask[2**SLOT];
  logic [63:0] group_data[2**SLOT];
  logic [SLOT:0] group_end[2**SLOT];
  logic [SLOT:0] opened, closed;

  logic second_word;  // the first group straddles, and has had one grant
  logic [14:0] refusals;
  // The grant of the cycle before.
  logic answered;
  logic [SLOT-1:0] answered_group;
  logic [7:0] answered_bytes;

  // Firing.
  wire loads = actor == weft_pkg::LOAD;
  wire stores = actor == weft_pkg::STORE;
  wire [3:0] needed = {stores, 3'b111};
  wire [SLOT:0] under_way = fired - gone;
  wire fire = (loads || stores) && !spent && rested && (present & needed) == needed
      && under_way != (SLOT + 1)'(QUEUE);
  wire [SLOT:0] now_fired = fired + (SLOT + 1)'(fire);
  assign consume = fire ? needed : 4'd0;

  wire [63:0] index_mask = weft_scalar::mask(index_type);
  wire negative = (index & weft_scalar::sign_bit(index_type)) != 64'd0;
  wire [63:0] wide_index = negative ? index | ~index_mask : index & index_mask;
  wire [63:0] address = base + (wide_index << shift) + {{32{offset[31]}}, offset};
  wire [3:0] bytes = 4'((weft_scalar::width(value_type) + 7'd7) >> 3);
  wire enabled = enable != 64'd0;
  wire [15:0] touched = enabled ? ~(16'hffff << bytes) << address[2:0] : 16'd0;

  // The group that this cycle's firing joins or opens, as it is with that firing.
  wire [SLOT-1:0] last = opened[SLOT-1:0] - 1'b1;
  wire same_word = group_word[last] == address[63:3]
      && group_mask[last][15:8] == 8'd0 && touched[15:8] == 8'd0;
  wire joins = waiting && (!enabled || same_word);
  wire queues = fire && (enabled || waiting);
  wire [SLOT-1:0] own = joins ? last : opened[SLOT-1:0];
  wire [60:0] own_word = joins ? group_word[last] : address[63:3];
  wire [15:0] own_mask = joins ? group_mask[last] | touched : touched;

  // A store's bytes come from its firing, and a load's from the bank.
  wire [SLOT-1:0] filled = stores ? own : answered_group;
  wire [63:0] filled_data = overlay(
      group_data[filled],
      stores ? rotate_left(value, address[2:0]) : bank_rdata,
      stores ? touched[15:8] | touched[7:0] : answered_bytes
  );

  // The request of the first group.
  wire [SLOT-1:0] first = closed[SLOT-1:0];
  wire is_own = queues && own == first;
  wire [15:0] first_mask = is_own ? own_mask : group_mask[first];
  wire [SLOT:0] first_end = is_own ? now_fired : group_end[first];
  wire [SLOT:0] backlog = now_fired - served;
  wire asks = waiting || queues;
  wire closes = bank_grant && (second_word || first_mask[15:8] == 8'd0);

  assign waiting = opened != closed;
  assign bank_claim = !asks ? 16'd0
      : 16'(bytes) + 16'(backlog) + 16'(refusals) + (answered && bytes[3] ? RIGHT_OF_WAY : 16'd0);
  assign bank_write = stores;
  assign bank_word = (is_own ? own_word : group_word[first]) + 61'(second_word);
  assign bank_mask = second_word ? first_mask[15:8] : first_mask[7:0];
  assign trap = !(answered && bank_error) ? weft_pkg::NO_TRAP
      : stores ? weft_pkg::WILD_STORE : weft_pkg::WILD_LOAD;

  // Outputs. A firing that is not enabled, with nothing to wait behind, is served at once.
  wire serves = closes || fire && !queues;
  wire [SLOT:0] now_served = closes ? first_end : now_fired;
  wire [SLOT-1:0] oldest = gone[SLOT-1:0];
  wire [SLOT-1:0] read = stores ? first : firing_group[oldest];
  wire [63:0] read_data = (stores ? is_own : answered && read == answered_group)
      ? filled_data : group_data[read];
  wire [1:0] lanes = {loads, 1'b1};
  wire leave = ripe != gone && (lanes & ~out_ready) == 2'b00;

  assign bank_wdata = read_data;
  assign out_valid = leave ? lanes : 2'b00;
  assign out0_data = stores ? 64'd1
      : ripe == gone || !firing_enabled[oldest] ? 64'd0
      : rotate_left(read_data, 3'd0 - firing_byte[oldest]) & weft_scalar::mask(value_type);
  assign busy = fire || leave || ripe != fired || !rested;

  weft_pacer #(.MAX_INTERVAL(MAX_INTERVAL)) pacer (.clk, .clear, .interval, .fire, .rested);
  weft_timer #(.SLOT(SLOT), .MAX_DELAY(MAX_DELAY)) timer (
      .clk, .clear, .delay, .mark(serves), .count(now_served), .ripe
  );

  always_ff @(posedge clk) begin
    if (reset) offset <= 32'd0;
    else if (write_offset) offset <= config_data;

    if (fire) begin
      firing_group[fired[SLOT-1:0]] <= own;
      firing_byte[fired[SLOT-1:0]] <= address[2:0];
      firing_enabled[fired[SLOT-1:0]] <= enabled;
    end
    if (queues) begin
      group_word[own] <= own_word;
      group_mask[own] <= own_mask;
      group_end[own]  <= now_fired;
    end
    if (stores ? queues : answered) group_data[filled] <= filled_data;
    if (bank_grant) begin
      answered_group <= first;
      answered_bytes <= bank_mask;
    end

    if (clear) begin
      spent <= 1'b0;
      fired <= '0;
      served <= '0;
      gone <= '0;
      opened <= '0;
      closed <= '0;
      second_word <= 1'b0;
      refusals <= '0;
      answered <= 1'b0;
    end else begin
      if (fire) spent <= (lasting & needed) == needed;
      fired <= now_fired;
      if (serves) served <= now_served;
      if (leave) gone <= gone + 1'b1;
      if (queues && !joins) opened <= opened + 1'b1;
      if (closes) closed <= closed + 1'b1;
      if (bank_grant) second_word <= !closes;
      if (bank_grant) refusals <= '0;
      else if (asks && refusals != '1) refusals <= refusals + 1'b1;
      answered <= bank_grant;
    end
  end
endmodule
