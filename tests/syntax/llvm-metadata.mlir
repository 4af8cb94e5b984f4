// LLVM's metadata, whose attributes are carried as text.

#file = #llvm.di_file<"a.c" in "src">
#function = #llvm.di_subprogram<scope = #file, name = "f", file = #file>
#variable = #llvm.di_local_variable<scope = #function, name = "x">
#label = #llvm.di_label<scope = #function, name = "out">
#domain = #llvm.alias_scope_domain<id = distinct[0]<>>
#scope = #llvm.alias_scope<id = distinct[1]<>, domain = #domain>
module {
  llvm.func @f(%arg0: !llvm.ptr) {
    llvm.intr.dbg.declare #variable = %arg0 : !llvm.ptr
    llvm.intr.dbg.value #variable #llvm.di_expression<[DW_OP_deref]> = %arg0 : !llvm.ptr
    llvm.intr.dbg.label #label
    llvm.intr.experimental.noalias.scope.decl #scope
    %0 = llvm.load %arg0 {alias_scopes = [#scope]} : !llvm.ptr -> i8
    llvm.return
  }
}
