// The entry point of the Python extension module that gem5 loads.

#include "arch/generic/xpc/module.hh"

#include <pybind11/stl.h>

#include "arch/generic/xpc/internals/casts.hh"
#include "arch/generic/xpc/internals/target_buffer.hh"
#include "arch/generic/xpc/shared_port.hh"
#include "cpu/base.hh"
#include "sim/process.hh"
#include "sim/system.hh"

namespace xpc
{

namespace
{

namespace py = pybind11;

struct Registration
{
    const char *name;
    const IsaPort *port;
    IsaModule::Bind bind;
};

std::vector<Registration> &
isas()
{
    static std::vector<Registration> all;
    return all;
}

/** The bytes of simulated memory, to read and to write. */
py::list
backingStores(AddOn &self)
{
    py::list views;
    for (const auto &store : self.system().getPhysMem().getBackingStore())
        views.append(py::memoryview::from_memory(
            store.pmem, static_cast<py::ssize_t>(store.range.size())));
    return views;
}

void
bindAddOn(py::module_ &module)
{
    using Holder = std::unique_ptr<AddOn, py::nodelete>;
    py::class_<AddOn, gem5::SimObject, Holder>(module, "AddOn",
                                               py::multiple_inheritance())
        .def("set_system", &AddOn::setSystem)
        .def(
            "add_cpu",
            [](AddOn &self, gem5::BaseCPU *cpu, Cycle redirect, Cycle refill) {
                // gem5's atomic CPU stamps its requests with the context id
                // that it has at init(), and the GIC tells cores apart by
                // that.
                if (cpu->switchedOut() && self.host)
                    cpu->getContext(0)->setContextId(cpu->cpuId());
                self.addCpu(cpu, redirect, refill);
            })
        .def("add_counter", &AddOn::addCounter)
        .def("add_process",
             [](AddOn &self, gem5::Process *process, const std::string &name,
                unsigned job, bool client, CoreId core) {
                 self.addProcess(process, {name, process->pid(), job, client,
                                           core, process->executable});
             })
        .def("exit_job",
             [](AddOn &self, int status) {
                 self.host ? self.host->endJob(status, "")
                           : self.traps.requestExit(status);
             })
        .def_readwrite("own_script", &AddOn::ownScript)
        .def_readwrite("rephases_dram", &AddOn::rephasesDram)
        .def_readwrite("keeps_tlbs", &AddOn::keepsTlbs)
        .def("timed",
             [](AddOn &self) { return self.sim.recorder.sampler.timed(); })
        .def("settle_predictors", &AddOn::settlePredictors)
        .def("asleep", [](AddOn &self) { return self.traps.asleep(); })
        .def("abandon",
             [](AddOn &self, const std::string &why) {
                 self.host ? self.host->abandon(why)
                           : self.sim.kernel.jobs.abandon(why);
             })
        .def("backing_stores", &backingStores)
        .def("user_instructions",
             [](AddOn &self) { return self.host->userInstructions(); })
        .def("type",
             [](AddOn &, gem5::SimObject *terminal, const std::string &keys) {
                 typeInto(terminal, keys);
             });
}

void
bindSharedPort(py::module_ &module)
{
    using Holder = std::unique_ptr<SharedPort, py::nodelete>;
    py::class_<SharedPort, gem5::SimObject, Holder>(module, "SharedPort",
                                                    py::multiple_inheritance())
        .def(py::init<const gem5::SimObjectParams &>());
}

void
bindIsa(py::module_ &parent, const Registration &isa)
{
    py::module_ module = parent.def_submodule(isa.name);
    module.def(
        "add_on",
        [port = isa.port](const gem5::SimObjectParams &params,
                          const Settings::Values &values) {
            return new AddOn(params, *port, Settings(values));
        },
        py::return_value_policy::reference);
    bindFactory<TargetBuffer, gem5::branch_prediction::SimpleBTB,
                gem5::SimpleBTBParams>(module, "SimpleBTB");
    isa.bind(module);
}

} // anonymous namespace

IsaModule::IsaModule(const char *name, const IsaPort &port, Bind bind)
{
    isas().push_back({name, &port, bind});
}

} // namespace xpc

PYBIND11_MODULE(_xpc_gem5, module)
{
    module.def("search_first", &xpc::searchFirst);
    xpc::bindAddOn(module);
    xpc::bindSharedPort(module);
    for (const auto &isa : xpc::isas())
        xpc::bindIsa(module, isa);
}
