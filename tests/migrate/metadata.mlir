module attributes {dlti.dl_spec = #dlti.dl_spec<#dlti.dl_entry<i64, dense<64> : vector<2xi32>>>} {
  llvm.metadata @m {
    // One group.
    llvm.access_group @group
    llvm.alias_scope_domain @domain {description = "all"}
    llvm.alias_scope @scope {domain = @domain}
    llvm.tbaa_root @root {id = "C"}
    llvm.tbaa_type_desc @int {id = "int", members = {<@root, 0>}}
    llvm.tbaa_type_desc @pair {id = "pair", members = {<@int, 0>, <@int, 4>}}
    llvm.tbaa_tag @second {access_type = @int, base_type = @pair, offset = 4 : i64}
    llvm.return
  }
  llvm.func @f(%p: !llvm.ptr<i32>) attributes {memory = #llvm.memory_effects<other = none, argMem = read, inaccessibleMem = none>} {
    %x = llvm.load %p {access_groups = [@m::@group], alias_scopes = [@m::@scope]} : !llvm.ptr<i32>
    llvm.store %x, %p {llvm.tbaa = [@m::@second]} : !llvm.ptr<i32>
    llvm.br ^next {llvm.loop = {options = #llvm.loopopts<disable_unroll = true>, parallel_access = [@m::@group]}}
  ^next:
    llvm.return
  }
}
