// What is never written has the lengths that its type means: by an element's indices, an allocation's operands or a global.
// RUN: echo '[2]' > in.json
// RUN: weftc witness %s --inputs in.json --on fabric --search off --check | tr -d ' \n"' | FileCheck %s
// CHECK: {chosen:[0,0,0],family:[{row:[0]},{row:[0,0]},{row:[0,0,0]}],global:[0,0],pods:[{row:[0]},{row:[0,0]}]}

#length = affine_map<(i) -> (i + 1)>
!Own = !struct.type<@Row::@Row<[@N]>>
!Rolled = !struct.type<@Row::@Row<[#length]>>
!Sized = !array.type<#length x i1>
!Pods = !array.type<2 x !pod.type<[@row: !Sized]>>
// The only group of operands skips the map in the array's elements.
!Holder = !pod.type<[@pods: !Pods, @one: !Rolled]>
!Main = !struct.type<@Main>
module attributes {llzk.lang, llzk.main = !Main} {
  global.def const @Size : index = 2
  poly.template @Row {
    poly.param @N : index
    struct.def @Row {
      struct.member @row : !array.type<@N x i1> {llzk.pub}
      function.def @product() -> !Own {
        %self = struct.new : !Own
        function.return %self : !Own
      }
    }
  }
  struct.def @Main {
    struct.member @family : !array.type<3 x !Rolled> {llzk.pub}
    struct.member @global : !array.type<@Size x i1> {llzk.pub}
    struct.member @pods : !Pods {llzk.pub}
    struct.member @chosen : !Sized {llzk.pub}
    function.def @product(%n: index) -> !Main {
      %self = struct.new : !Main
      %holder = pod.new (%n) : !Holder
      %pods = pod.read %holder[@pods] : !Holder, !Pods
      struct.writem %self[@pods] = %pods : !Main, !Pods
      %one = pod.read %holder[@one] : !Holder, !Rolled
      %row = struct.readm %one[@row] : !Rolled, !Sized
      struct.writem %self[@chosen] = %row : !Main, !Sized
      function.return %self : !Main
    }
  }
}
